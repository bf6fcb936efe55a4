# Some applies pass, and others fail with ParentResourceNotFound.
# The policies spell out the vault's name, so nothing makes them wait for it.

locals {
  prefix = "orders-${var.stage}"
}

resource "azurerm_key_vault" "orders" {
  name                = "${local.prefix}-kv"
  location            = azurerm_resource_group.orders.location
  resource_group_name = azurerm_resource_group.orders.name
  tenant_id           = var.tenant_id
  sku_name            = "standard"
}

resource "azurerm_key_vault_access_policy" "pipeline" {
  vault_name          = "${local.prefix}-kv"
  resource_group_name = azurerm_resource_group.orders.name
  tenant_id           = var.tenant_id
  object_id           = var.pipeline_id
  secret_permissions  = ["get", "set"]
}

resource "azurerm_key_vault_access_policy" "support" {
  vault_name          = "${local.prefix}-kv"
  resource_group_name = azurerm_resource_group.orders.name
  tenant_id           = var.tenant_id
  object_id           = var.support_id
  secret_permissions  = ["list"]
}

resource "azurerm_resource_group" "orders" {
  name     = "${local.prefix}-rg"
  location = "uksouth"
}

variable "stage" {}
variable "tenant_id" {}
variable "pipeline_id" {}
variable "support_id" {}

provider "azurerm" {
  version = "~> 1.44"
}
