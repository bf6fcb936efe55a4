# Every plan wants to add the same network_acls block again.

resource "azurerm_key_vault" "reports" {
  name                = "kv-reports"
  location            = azurerm_resource_group.reports.location
  resource_group_name = azurerm_resource_group.reports.name
  tenant_id           = var.tenant_id
  sku_name            = "standard"

  network_acls {
    bypass         = "AzureServices"
    default_action = "Allow"
  }
}

resource "azurerm_resource_group" "reports" {
  name     = "rg-reports"
  location = "canadacentral"
}

variable "tenant_id" {}

provider "azurerm" {
  version = "= 1.36.0"
}
