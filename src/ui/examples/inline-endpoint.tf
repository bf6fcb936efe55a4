# A private_endpoint block inside the vault was proposed, and never shipped.
# The rewrite turns it into a real endpoint.

resource "azurerm_key_vault" "claims" {
  name                = "kv-claims"
  location            = azurerm_resource_group.claims.location
  resource_group_name = azurerm_resource_group.claims.name
  tenant_id           = var.tenant_id
  sku_name            = "standard"

  public_network_access_enabled = false

  private_endpoint {
    name                = "pe-claims-vault"
    location            = azurerm_resource_group.claims.location
    resource_group_name = azurerm_resource_group.claims.name
    subnet_id           = var.subnet_id

    private_service_connection {
      name = "vault"
    }

    private_dns_zone_group {
      name                 = "vault"
      private_dns_zone_ids = [var.vault_zone_id]
    }
  }
}

resource "azurerm_resource_group" "claims" {
  name     = "rg-claims"
  location = "australiaeast"
}

variable "tenant_id" {}
variable "subnet_id" {}
variable "vault_zone_id" {}

terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 3.100.0"
    }
  }
}
