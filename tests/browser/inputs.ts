// Configurations that several tests use.

import { strToU8, zipSync } from "fflate";

export const pin = (version: string) => `terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "${version}"
    }
  }
}
`;

/** A closed vault and its endpoint: a loop before azurerm 3.93. */
export const LOOP = `resource "azurerm_key_vault" "hr" {
  name                          = "kv-hr"
  location                      = "westus3"
  resource_group_name           = "rg-hr"
  tenant_id                     = var.tenant
  sku_name                      = "standard"
  public_network_access_enabled = false
}

resource "azurerm_private_endpoint" "hr" {
  name                = "pe-hr"
  location            = "westus3"
  resource_group_name = "rg-hr"
  subnet_id           = var.subnet

  private_service_connection {
    name                           = "hr"
    private_connection_resource_id = azurerm_key_vault.hr.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }

  private_dns_zone_group {
    name                 = "hr"
    private_dns_zone_ids = [var.zone]
  }
}

variable "tenant" {}
variable "subnet" {}
variable "zone" {}

${pin("3.62.0")}`;

export const VAULT = `resource "azurerm_key_vault" "shop" {
  name                = "kv-shop"
  location            = "westus3"
  resource_group_name = "rg-shop"
  tenant_id           = "00000000-0000-0000-0000-000000000000"
  sku_name            = "standard"
}
`;

/** A policy that spells out the name of VAULT. */
export const policy = (name: string) => `resource "azurerm_key_vault_access_policy" "${name}" {
  vault_name          = "kv-shop"
  resource_group_name = "rg-shop"
  tenant_id           = "00000000-0000-0000-0000-000000000000"
  object_id           = "${name}"
}
`;

export const RACE = `${VAULT}\n${policy("reader")}`;

/** A root module and one that it calls. */
export const PROJECT = {
  "main.tf": `variable "stage" {
  default = "dev"
}

resource "azurerm_resource_group" "app" {
  name     = "rg-\${var.stage}"
  location = "westus3"
}

module "net" {
  source = "./modules/net"
  group  = azurerm_resource_group.app.name
}

output "network" {
  value = module.net.network_id
}
`,
  "modules/net/main.tf": `variable "group" {}

resource "azurerm_virtual_network" "hub" {
  name                = "hub"
  resource_group_name = var.group
}

output "network_id" {
  value = azurerm_virtual_network.hub.id
}
`,
  "prod.tfvars": 'stage = "prod"\n',
};

export const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
