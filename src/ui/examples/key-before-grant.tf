# The apply ends with "Root resource was present, but now absent".
# A sleep was added to cure it, and did not.

resource "azurerm_cognitive_account_customer_managed_key" "speech" {
  cognitive_account_id = azurerm_cognitive_account.speech.id
  key_vault_key_id     = data.azurerm_key_vault_key.speech.id

  depends_on = [time_sleep.settle]
}

resource "time_sleep" "settle" {
  create_duration = "2m"

  depends_on = [azurerm_cognitive_account.speech]
}

resource "azurerm_key_vault_access_policy" "speech" {
  key_vault_id    = data.azurerm_key_vault.shared.id
  tenant_id       = azurerm_cognitive_account.speech.identity[0].tenant_id
  object_id       = azurerm_cognitive_account.speech.identity[0].principal_id
  key_permissions = ["Get", "UnwrapKey", "WrapKey"]
}

resource "azurerm_cognitive_account" "speech" {
  name                  = "cog-transcripts"
  location              = "swedencentral"
  resource_group_name   = "rg-transcripts"
  kind                  = "SpeechServices"
  sku_name              = "S0"
  custom_subdomain_name = "transcripts"

  identity {
    type = "SystemAssigned"
  }

  lifecycle {
    ignore_changes = [customer_managed_key]
  }
}

data "azurerm_key_vault" "shared" {
  name                = "kv-shared-keys"
  resource_group_name = "rg-security"
}

data "azurerm_key_vault_key" "speech" {
  name         = "transcripts"
  key_vault_id = data.azurerm_key_vault.shared.id
}

terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "3.75.0"
    }
  }
}
