terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.47"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "replication" {
  default = "ZRS"
}

locals {
  identity = "/subscriptions/0/resourceGroups/id/providers/Microsoft.ManagedIdentity/userAssignedIdentities/lake"
}

resource "azurerm_storage_account" "lake" {
  for_each = toset(["raw", "clean"])

  name                              = "stlantern${each.key}"
  location                          = "westeurope"
  resource_group_name               = "rg-lantern"
  account_kind                      = "StorageV2"
  account_tier                      = "Standard"
  account_replication_type          = var.replication
  access_tier                       = "Cool"
  public_network_access_enabled     = false
  https_traffic_only_enabled        = true
  min_tls_version                   = "TLS1_2"
  allow_nested_items_to_be_public   = false
  cross_tenant_replication_enabled  = false
  default_to_oauth_authentication   = true
  is_hns_enabled                    = true
  nfsv3_enabled                     = false
  sftp_enabled                      = true
  local_user_enabled                = true
  large_file_share_enabled          = true
  allowed_copy_scope                = "PrivateLink"
  dns_endpoint_type                 = "Standard"
  infrastructure_encryption_enabled = true
  queue_encryption_key_type         = "Account"
  table_encryption_key_type         = "Account"

  identity {
    type         = "UserAssigned"
    identity_ids = [local.identity]
  }

  customer_managed_key {
    key_vault_key_id          = "https://kv-shared.vault.azure.net/keys/lake"
    user_assigned_identity_id = local.identity
  }

  network_rules {
    default_action = "Deny"
    bypass         = ["Logging", "Metrics"]
    ip_rules       = ["203.0.113.7"]

    private_link_access {
      endpoint_resource_id = "/subscriptions/0/resourceGroups/data/providers/Microsoft.DataFactory/factories/loader"
      endpoint_tenant_id   = "00000000-0000-0000-0000-000000000004"
    }
  }

  custom_domain {
    name          = "lake.lantern.example"
    use_subdomain = true
  }

  azure_files_authentication {
    directory_type                 = "AD"
    default_share_level_permission = "None"

    active_directory {
      domain_name         = "lantern.example"
      domain_guid         = "00000000-0000-0000-0000-000000000005"
      domain_sid          = "S-1-5-21-1"
      storage_sid         = "S-1-5-21-2"
      forest_name         = "lantern.example"
      netbios_domain_name = "LANTERN"
    }
  }

  routing {
    publish_internet_endpoints  = false
    publish_microsoft_endpoints = true
  }

  immutability_policy {
    allow_protected_append_writes = true
    state                         = "Unlocked"
    period_since_creation_in_days = 3
  }

  sas_policy {
    expiration_period = "1.00:00:00"
  }

  blob_properties {
    versioning_enabled            = true
    change_feed_enabled           = true
    change_feed_retention_in_days = 9
    default_service_version       = "2020-06-12"
    last_access_time_enabled      = true

    delete_retention_policy {
      days                     = 14
      permanent_delete_enabled = false
    }

    container_delete_retention_policy {}

    restore_policy {
      days = 6
    }

    cors_rule {
      allowed_headers    = ["*"]
      allowed_methods    = ["GET"]
      allowed_origins    = ["https://lantern.example"]
      exposed_headers    = ["*"]
      max_age_in_seconds = 60
    }
  }

  share_properties {
    retention_policy {
      days = 5
    }

    smb {
      versions                        = ["SMB3.0", "SMB3.1.1"]
      authentication_types            = ["Kerberos"]
      kerberos_ticket_encryption_type = ["AES-256"]
      channel_encryption_type         = ["AES-256-GCM"]
      multichannel_enabled            = false
    }
  }

  lifecycle {
    ignore_changes = [tags, static_website, access_tier]
  }
}

resource "azurerm_private_endpoint" "blob" {
  for_each = azurerm_storage_account.lake

  name                = "pe-${each.value.name}"
  location            = each.value.location
  resource_group_name = "rg-lantern"
  subnet_id           = "/subscriptions/0/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/endpoints"

  private_service_connection {
    name                           = "blob"
    private_connection_resource_id = each.value.id
    subresource_names              = ["blob"]
    is_manual_connection           = false
  }
}

output "raw" {
  value = azurerm_storage_account.lake["raw"].primary_dfs_endpoint
}
