terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.42"
    }
    azapi = {
      source  = "Azure/azapi"
      version = "~> 2.1"
    }
  }
}

provider "azurerm" {
  features {}
  subscription_id = "00000000-0000-0000-0000-000000000001"
  use_oidc        = true
}

provider "azapi" {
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

resource "azapi_resource" "main" {
  type      = "Microsoft.KeyVault/vaults@2023-07-01"
  name      = "kv-lantern"
  location  = azurerm_resource_group.main.location
  parent_id = azurerm_resource_group.main.id
  tags      = { team = "lantern" }

  body = {
    properties = {
      tenantId                = data.azurerm_client_config.current.tenant_id
      enableRbacAuthorization = false
      # policy demands it
      publicNetworkAccess          = "Disabled"
      softDeleteRetentionInDays    = 30
      enablePurgeProtection        = coalesce(var.protected, false) ? true : null
      enabledForDeployment         = true
      enabledForDiskEncryption     = true
      enabledForTemplateDeployment = true
      sku = {
        family = "A"
        # Premium, for HSM-backed keys.
        name = "premium"
      }
      networkAcls = {
        bypass              = "AzureServices"
        defaultAction       = "Deny"
        ipRules             = [for item in coalesce(var.office, []) : { value = item }]
        virtualNetworkRules = [{ id = "/subscriptions/0/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/agents" }]
      }
      accessPolicies = concat(
        [
          # The pipeline.
          {
            tenantId      = data.azurerm_client_config.current.tenant_id
            objectId      = data.azurerm_client_config.current.object_id
            applicationId = "00000000-0000-0000-0000-000000000003"
            permissions = {
              certificates = ["Get"]
              keys         = ["Get"]
              secrets      = ["Get", "Set"]
              storage      = ["Get"]
            }
          },
        ],
        [for access_policy in var.readers : {
          tenantId = data.azurerm_client_config.current.tenant_id
          objectId = access_policy
          permissions = {
            secrets = ["Get"]
          }
        }],
      )
    }
  }

  response_export_values = ["properties.vaultUri"]

  lifecycle {
    prevent_destroy = true
  }
}

moved {
  from = azurerm_key_vault.main
  to   = azapi_resource.main
}

resource "azurerm_private_endpoint" "vault" {
  name                = "pe-lantern"
  location            = azapi_resource.main.location
  resource_group_name = basename(azapi_resource.main.parent_id)
  subnet_id           = "/subscriptions/0/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/endpoints"

  private_service_connection {
    name                           = "vault"
    private_connection_resource_id = azapi_resource.main.id
    subresource_names              = ["vault"]
    is_manual_connection           = false
  }
}

output "vault" {
  value = "${azapi_resource.main.output.properties.vaultUri} in ${azapi_resource.main.body.properties.tenantId}"
}
