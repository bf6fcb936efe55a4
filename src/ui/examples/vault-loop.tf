# A vault that can be reached only through its private endpoint.
# Terraform sees nothing wrong. Edit this, or paste your own over it.

resource "azurerm_key_vault" "payments" {
  name                = "kv-payments-prod"
  location            = azurerm_resource_group.prod.location
  resource_group_name = azurerm_resource_group.prod.name
  tenant_id           = var.tenant_id
  sku_name            = "standard"

  public_network_access_enabled = false
}

resource "azurerm_private_endpoint" "payments" {
  name                = "pe-payments-vault"
  location            = azurerm_resource_group.prod.location
  resource_group_name = azurerm_resource_group.prod.name
  subnet_id           = var.subnet_id

  private_service_connection {
    name                           = "vault"
    private_connection_resource_id = azurerm_key_vault.payments.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }

  private_dns_zone_group {
    name                 = "vault"
    private_dns_zone_ids = [azurerm_private_dns_zone.vaults.id]
  }
}

resource "azurerm_private_dns_zone" "vaults" {
  name                = "privatelink.vaultcore.azure.net"
  resource_group_name = azurerm_resource_group.prod.name
}

resource "azurerm_private_dns_zone_virtual_network_link" "hub" {
  name                  = "payments"
  resource_group_name   = azurerm_resource_group.prod.name
  private_dns_zone_name = azurerm_private_dns_zone.vaults.name
  virtual_network_id    = var.network_id
}

resource "azurerm_resource_group" "prod" {
  name     = "rg-payments-prod"
  location = "westeurope"
}

variable "tenant_id" {}
variable "network_id" {}
variable "subnet_id" {}

terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 3.62.0"
    }
  }
}

provider "azurerm" {
  features {}
}
