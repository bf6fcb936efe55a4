// Azure estates of any size with planted faults, as inputs for the benchmark.
//
// An estate is a platform and a number of services, each with its own network, closed vault and
// secrets. About one resource in fifty has a fault with a safe fix. `terraform validate` accepts it.

/**
 * @typedef {{ rule: string, subject: string }} Fault
 * @typedef {{ files: Map<string, string>, faults: Fault[] }} Estate
 */

const RULES = ["missing-reference", "endpoint-race", "access-race"];
const RESOURCES_PER_FAULT = 50;

const PLATFORM = `terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.50" }
  }
}

provider "azurerm" {
  features {}
}

variable "stage" {
  type    = string
  default = "live"
}

data "azurerm_client_config" "deployer" {}

resource "azurerm_resource_group" "platform" {
  name     = "platform-\${var.stage}"
  location = "swedencentral"
}

resource "azurerm_log_analytics_workspace" "platform" {
  name                = "logs-\${var.stage}"
  location            = azurerm_resource_group.platform.location
  resource_group_name = azurerm_resource_group.platform.name
}

resource "azurerm_private_dns_zone" "vaults" {
  name                = "privatelink.vaultcore.azure.net"
  resource_group_name = azurerm_resource_group.platform.name
}
`;

/** What a service takes from the platform, by the name of its module's variable. */
const INPUTS = {
  stage: "var.stage",
  tenant_id: "data.azurerm_client_config.deployer.tenant_id",
  deployer_id: "data.azurerm_client_config.deployer.object_id",
  workspace_id: "azurerm_log_analytics_workspace.platform.id",
  zone_group: "azurerm_private_dns_zone.vaults.resource_group_name",
  zone_name: "azurerm_private_dns_zone.vaults.name",
  zone_id: "azurerm_private_dns_zone.vaults.id",
};

/**
 * @param {string} name
 * @param {typeof INPUTS & { upstream: string }} given The expression for each input.
 * @param {number} secrets
 * @param {string | undefined} fault
 * @returns {string}
 */
function service(name, given, secrets, fault) {
  const stem = `\${local.${name}.stem}`;
  const placed = `  location            = azurerm_resource_group.${name}.location
  resource_group_name = azurerm_resource_group.${name}.name`;
  const waits = {
    "endpoint-race": `azurerm_private_endpoint.${name}`,
    "access-race": `azurerm_role_assignment.${name}`,
    link: `azurerm_private_dns_zone_virtual_network_link.${name}`,
  };
  /** @type {(number: number) => string} */
  const secret = (number) => `
resource "azurerm_key_vault_secret" "${name}_${number}" {
  name         = "caller-${number}"
  value        = ${number === 1 ? given.upstream : `azurerm_user_assigned_identity.${name}.client_id`}
  key_vault_id = azurerm_key_vault.${name}.id

  depends_on = [
${Object.entries(waits)
  .flatMap(([rule, address]) => (number === 0 && rule === fault ? [] : `    ${address},\n`))
  .join("")}  ]
}
`;
  return `
# The ${name} service.
locals {
  ${name} = {
    stem = join("-", ["${name}", ${given.stage}])
    tags = merge({ service = "${name}" }, ${given.stage} == "live" ? { backup = "daily" } : {})
  }
}

resource "azurerm_resource_group" "${name}" {
  name     = local.${name}.stem
  location = "swedencentral"
  tags     = local.${name}.tags
}

resource "azurerm_virtual_network" "${name}" {
  name                = "${stem}-net"
${placed}
  address_space       = ["10.0.0.0/22"]
}

resource "azurerm_subnet" "${name}" {
  name                 = "endpoints"
  resource_group_name  = azurerm_resource_group.${name}.name
  virtual_network_name = ${fault === "missing-reference" ? `"${stem}-net"` : `azurerm_virtual_network.${name}.name`}
  address_prefixes     = ["10.0.1.0/24"]
}

resource "azurerm_private_dns_zone_virtual_network_link" "${name}" {
  name                  = local.${name}.stem
  resource_group_name   = ${given.zone_group}
  private_dns_zone_name = ${given.zone_name}
  virtual_network_id    = azurerm_virtual_network.${name}.id
}

resource "azurerm_user_assigned_identity" "${name}" {
  name                = "${stem}-identity"
${placed}
}

resource "azurerm_key_vault" "${name}" {
  name                = "${stem}-kv"
${placed}
  tenant_id           = ${given.tenant_id}
  sku_name            = "premium"

  rbac_authorization_enabled    = true
  public_network_access_enabled = false
}

resource "azurerm_monitor_diagnostic_setting" "${name}" {
  name                       = "audit"
  target_resource_id         = azurerm_key_vault.${name}.id
  log_analytics_workspace_id = ${given.workspace_id}

  dynamic "enabled_log" {
    for_each = ["audit", "allLogs"]
    content {
      category_group = enabled_log.value
    }
  }
}

resource "azurerm_role_assignment" "${name}" {
  scope                = azurerm_key_vault.${name}.id
  role_definition_name = "Key Vault Administrator"
  principal_id         = ${given.deployer_id}
}

resource "azurerm_private_endpoint" "${name}" {
  name                = "${stem}-kv-endpoint"
${placed}
  subnet_id           = azurerm_subnet.${name}.id

  private_service_connection {
    name                           = local.${name}.stem
    is_manual_connection           = false
    private_connection_resource_id = azurerm_key_vault.${name}.id
    subresource_names              = ["vault"]
  }

  private_dns_zone_group {
    name                 = "vaults"
    private_dns_zone_ids = [${given.zone_id}]
  }
}
${Array.from({ length: secrets }, (_, number) => secret(number)).join("")}`;
}

/**
 * An estate of about this many resources: one file, or one module for each service.
 *
 * @param {number} size
 * @param {"flat" | "modular"} shape
 * @returns {Estate}
 */
export function estate(size, shape) {
  let seed = size;
  /** @type {(limit: number) => number} */
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  /** @type {Estate} */
  const { files, faults } = { files: new Map(), faults: [] };
  let root = PLATFORM;
  for (let index = 0, resources = 4; resources < size - 5; index++) {
    const [name, caller, secrets] = [`svc${index}`, `svc${below(index || 1)}`, 1 + below(3)];
    resources += 9 + secrets;
    const isDue = (faults.length + 0.5) * RESOURCES_PER_FAULT < resources;
    const rule = isDue ? RULES[faults.length % RULES.length] : undefined;
    const subject = rule === "missing-reference" ? `azurerm_subnet.${name}` : `azurerm_key_vault_secret.${name}_0`;
    if (rule) faults.push({ rule, subject: shape === "flat" ? subject : `module.${name}.${subject}` });
    if (shape === "flat") {
      const upstream = `azurerm_user_assigned_identity.${caller}.client_id`;
      root += service(name, { ...INPUTS, upstream }, secrets, rule);
      continue;
    }
    const inputs = { ...INPUTS, upstream: index ? `module.${caller}.client_id` : INPUTS.deployer_id };
    const names = Object.keys(inputs);
    const variables = { ...inputs, ...Object.fromEntries(names.map((input) => [input, `var.${input}`])) };
    const values = Object.entries(inputs).map(([input, value]) => `  ${input.padEnd(12)} = ${value}\n`);
    root += `\nmodule "${name}" {\n  source = "./services/${name}"\n\n${values.join("")}}\n`;
    files.set(`services/${name}/main.tf`, service(name, variables, secrets, rule).trimStart());
    files.set(
      `services/${name}/interface.tf`,
      names.map((input) => `variable "${input}" {\n  type = string\n}\n\n`).join("") +
        `output "client_id" {\n  value = azurerm_user_assigned_identity.${name}.client_id\n}\n`,
    );
  }
  return { files: new Map([["main.tf", root], ...files]), faults };
}
