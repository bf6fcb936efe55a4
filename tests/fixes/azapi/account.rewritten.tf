terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.47"
    }
    azapi = {
      source  = "Azure/azapi"
      version = "~> 2.1"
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

data "azurerm_client_config" "current" {}

resource "azapi_resource" "lake" {
  for_each = toset(["raw", "clean"])

  type      = "Microsoft.Storage/storageAccounts@2023-05-01"
  name      = "stlantern${each.key}"
  location  = "westeurope"
  parent_id = "/subscriptions/${data.azurerm_client_config.current.subscription_id}/resourceGroups/rg-lantern"

  identity {
    type         = "UserAssigned"
    identity_ids = [local.identity]
  }

  body = {
    kind = "StorageV2"
    properties = {
      accessTier                   = "Cool"
      publicNetworkAccess          = "Disabled"
      supportsHttpsTrafficOnly     = true
      minimumTlsVersion            = "TLS1_2"
      allowBlobPublicAccess        = false
      allowSharedKeyAccess         = true
      allowCrossTenantReplication  = false
      defaultToOAuthAuthentication = true
      isHnsEnabled                 = true
      isNfsV3Enabled               = false
      isSftpEnabled                = true
      isLocalUserEnabled           = true
      largeFileSharesState         = "Enabled"
      allowedCopyScope             = "PrivateLink"
      dnsEndpointType              = "Standard"
      networkAcls = {
        bypass              = join(", ", ["Logging", "Metrics"])
        defaultAction       = "Deny"
        ipRules             = [{ value = "203.0.113.7" }]
        virtualNetworkRules = []
        resourceAccessRules = [
          {
            resourceId = "/subscriptions/0/resourceGroups/data/providers/Microsoft.DataFactory/factories/loader"
            tenantId   = "00000000-0000-0000-0000-000000000004"
          },
        ]
      }
      encryption = {
        keySource                       = "Microsoft.Keyvault"
        requireInfrastructureEncryption = true
        keyvaultproperties = {
          keyvaulturi = join("/", slice(split("/", "https://kv-shared.vault.azure.net/keys/lake"), 0, 3))
          keyname     = split("/", "https://kv-shared.vault.azure.net/keys/lake")[4]
          keyversion  = try(split("/", "https://kv-shared.vault.azure.net/keys/lake")[5], "")
        }
        identity = {
          userAssignedIdentity = local.identity
        }
        services = {
          queue = {
            keyType = "Account"
          }
          table = {
            keyType = "Account"
          }
        }
      }
      customDomain = {
        name             = "lake.lantern.example"
        useSubDomainName = true
      }
      azureFilesIdentityBasedAuthentication = {
        directoryServiceOptions = "AD"
        defaultSharePermission  = "None"
        activeDirectoryProperties = {
          domainName        = "lantern.example"
          domainGuid        = "00000000-0000-0000-0000-000000000005"
          domainSid         = "S-1-5-21-1"
          azureStorageSid   = "S-1-5-21-2"
          forestName        = "lantern.example"
          netBiosDomainName = "LANTERN"
        }
      }
      routingPreference = {
        routingChoice             = "MicrosoftRouting"
        publishInternetEndpoints  = false
        publishMicrosoftEndpoints = true
      }
      immutableStorageWithVersioning = {
        enabled = true
        immutabilityPolicy = {
          allowProtectedAppendWrites            = true
          state                                 = "Unlocked"
          immutabilityPeriodSinceCreationInDays = 3
        }
      }
      sasPolicy = {
        sasExpirationPeriod = "1.00:00:00"
        expirationAction    = "Log"
      }
    }
    sku = {
      name = "Standard_${var.replication}"
    }
  }

  response_export_values = ["properties.primaryEndpoints.dfs"]

  lifecycle {
    ignore_changes = [tags, body.properties.accessTier]
  }
}

resource "azapi_update_resource" "lake_blob_properties" {
  for_each = toset(["raw", "clean"])

  type      = "Microsoft.Storage/storageAccounts/blobServices@2023-05-01"
  name      = "default"
  parent_id = azapi_resource.lake[each.key].id

  body = {
    properties = {
      isVersioningEnabled   = true
      defaultServiceVersion = "2020-06-12"
      changeFeed = {
        enabled         = true
        retentionInDays = 9
      }
      lastAccessTimeTrackingPolicy = {
        enable = true
      }
      deleteRetentionPolicy = {
        enabled              = true
        days                 = 14
        allowPermanentDelete = false
      }
      containerDeleteRetentionPolicy = {
        enabled = true
        days    = 7
      }
      restorePolicy = {
        enabled = true
        days    = 6
      }
      cors = {
        corsRules = [
          {
            allowedHeaders  = ["*"]
            allowedMethods  = ["GET"]
            allowedOrigins  = ["https://lantern.example"]
            exposedHeaders  = ["*"]
            maxAgeInSeconds = 60
          },
        ]
      }
    }
  }
}

resource "azapi_update_resource" "lake_share_properties" {
  for_each = toset(["raw", "clean"])

  type      = "Microsoft.Storage/storageAccounts/fileServices@2023-05-01"
  name      = "default"
  parent_id = azapi_resource.lake[each.key].id

  body = {
    properties = {
      shareDeleteRetentionPolicy = {
        enabled = true
        days    = 5
      }
      protocolSettings = {
        smb = {
          versions                 = join(";", ["SMB3.0", "SMB3.1.1"])
          authenticationMethods    = join(";", ["Kerberos"])
          kerberosTicketEncryption = join(";", ["AES-256"])
          channelEncryption        = join(";", ["AES-256-GCM"])
          multichannel = {
            enabled = false
          }
        }
      }
    }
  }
}

moved {
  from = azurerm_storage_account.lake
  to   = azapi_resource.lake
}

resource "azurerm_private_endpoint" "blob" {
  for_each = azapi_resource.lake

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
  value = azapi_resource.lake["raw"].output.properties.primaryEndpoints.dfs
}
