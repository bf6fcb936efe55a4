terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.42"
    }
  }
}

provider "azurerm" {
  features {}
  subscription_id = "00000000-0000-0000-0000-000000000001"
  use_oidc        = true
}

variable "readers" {
  default = { app = "00000000-0000-0000-0000-000000000002" }
}

variable "office" {
  default = ["203.0.113.0/24"]
}

variable "protected" {
  default = true
}

data "azurerm_client_config" "current" {}

resource "azurerm_resource_group" "main" {
  name     = "rg-lantern"
  location = "westeurope"
}

resource "azurerm_key_vault" "main" {
  name                = "kv-lantern"
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  tenant_id           = data.azurerm_client_config.current.tenant_id
  # Premium, for HSM-backed keys.
  sku_name                        = "premium"
  public_network_access_enabled   = false # policy demands it
  purge_protection_enabled        = var.protected
  soft_delete_retention_days      = 30
  enabled_for_deployment          = true
  enabled_for_disk_encryption     = true
  enabled_for_template_deployment = true
  tags                            = { team = "lantern" }

  network_acls {
    default_action             = "Deny"
    bypass                     = "AzureServices"
    ip_rules                   = var.office
    virtual_network_subnet_ids = ["/subscriptions/0/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/agents"]
  }

  # The pipeline.
  access_policy {
    tenant_id               = data.azurerm_client_config.current.tenant_id
    object_id               = data.azurerm_client_config.current.object_id
    application_id          = "00000000-0000-0000-0000-000000000003"
    secret_permissions      = ["Get", "Set"]
    key_permissions         = ["Get"]
    certificate_permissions = ["Get"]
    storage_permissions     = ["Get"]
  }

  dynamic "access_policy" {
    for_each = var.readers
    content {
      tenant_id          = data.azurerm_client_config.current.tenant_id
      object_id          = access_policy.value
      secret_permissions = ["Get"]
    }
  }

  lifecycle {
    prevent_destroy = true
  }
}

resource "azurerm_private_endpoint" "vault" {
  name                = "pe-lantern"
  location            = azurerm_key_vault.main.location
  resource_group_name = azurerm_key_vault.main.resource_group_name
  subnet_id           = "/subscriptions/0/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/endpoints"

  private_service_connection {
    name                           = "vault"
    private_connection_resource_id = azurerm_key_vault.main.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }
}

output "vault" {
  value = "${azurerm_key_vault.main.vault_uri} in ${azurerm_key_vault.main.tenant_id}"
}
