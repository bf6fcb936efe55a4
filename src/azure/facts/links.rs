//! Private Link: each target's subresources, and the DNS zone that each resolves in.

pub struct Subresource {
    /// Resource types.
    pub targets: &'static [&'static str],
    pub name: &'static str,
    /// Without `privatelink.`; any one serves. A leading `*.` stands for a region or the like.
    pub zones: &'static [&'static str],
}

const fn row(targets: &'static [&'static str], name: &'static str, zones: &'static [&'static str]) -> Subresource {
    Subresource { targets, name, zones }
}

const STORAGE: &[&str] = &["storage_account"];
const COSMOS: &[&str] = &["cosmosdb_account"];
const SYNAPSE: &[&str] = &["synapse_workspace"];
const RECOVERY: &[&str] = &["recovery_services_vault"];
const APPS: &[&str] = &[
    "linux_web_app",
    "windows_web_app",
    "linux_function_app",
    "windows_function_app",
    "function_app",
    "app_service",
    "logic_app_standard",
];

/// The public cloud's zone comes first, then US Government's and China's.
pub const SUBRESOURCES: &[Subresource] = &[
    row(&["key_vault"], "vault", &["vaultcore.azure.net", "vaultcore.usgovcloudapi.net", "vaultcore.azure.cn"]),
    row(&["key_vault_managed_hardware_security_module"], "managedhsm", &["managedhsm.azure.net"]),
    row(STORAGE, "blob", &["blob.core.windows.net", "blob.core.usgovcloudapi.net", "blob.core.chinacloudapi.cn"]),
    row(STORAGE, "queue", &["queue.core.windows.net", "queue.core.usgovcloudapi.net", "queue.core.chinacloudapi.cn"]),
    row(STORAGE, "table", &["table.core.windows.net", "table.core.usgovcloudapi.net", "table.core.chinacloudapi.cn"]),
    row(STORAGE, "file", &["file.core.windows.net", "file.core.usgovcloudapi.net", "file.core.chinacloudapi.cn"]),
    row(STORAGE, "web", &["web.core.windows.net", "web.core.usgovcloudapi.net", "web.core.chinacloudapi.cn"]),
    row(STORAGE, "dfs", &["dfs.core.windows.net", "dfs.core.usgovcloudapi.net", "dfs.core.chinacloudapi.cn"]),
    row(
        &["cognitive_account", "ai_services"],
        "account",
        &["cognitiveservices.azure.com", "openai.azure.com", "services.ai.azure.com"],
    ),
    row(&["mssql_server", "sql_server"], "sqlServer", &["database.windows.net"]),
    row(&["mssql_managed_instance"], "managedInstance", &["*.database.windows.net"]),
    row(&["postgresql_server", "postgresql_flexible_server"], "postgresqlServer", &["postgres.database.azure.com"]),
    row(&["mysql_server", "mysql_flexible_server"], "mysqlServer", &["mysql.database.azure.com"]),
    row(&["mariadb_server"], "mariadbServer", &["mariadb.database.azure.com"]),
    row(COSMOS, "Sql", &["documents.azure.com"]),
    row(COSMOS, "SqlDedicated", &["sqlx.cosmos.azure.com"]),
    row(COSMOS, "MongoDB", &["mongo.cosmos.azure.com"]),
    row(COSMOS, "Cassandra", &["cassandra.cosmos.azure.com"]),
    row(COSMOS, "Gremlin", &["gremlin.cosmos.azure.com"]),
    row(COSMOS, "Table", &["table.cosmos.azure.com"]),
    row(COSMOS, "Analytical", &["analytics.cosmos.azure.com"]),
    row(&["cosmosdb_postgresql_cluster"], "coordinator", &["postgres.cosmos.azure.com"]),
    row(&["mongo_cluster"], "MongoCluster", &["mongocluster.cosmos.azure.com"]),
    row(&["redis_cache"], "redisCache", &["redis.cache.windows.net"]),
    row(
        &["redis_enterprise_cluster", "managed_redis"],
        "redisEnterprise",
        &["redis.azure.net", "redisenterprise.cache.azure.net"],
    ),
    row(&["container_registry"], "registry", &["azurecr.io"]),
    row(&["kubernetes_cluster"], "management", &["*.azmk8s.io"]),
    row(&["container_app_environment"], "managedEnvironments", &["*.azurecontainerapps.io"]),
    row(APPS, "sites", &["azurewebsites.net"]),
    row(&["static_web_app", "static_site"], "staticSites", &["*.azurestaticapps.net"]),
    row(&["app_configuration"], "configurationStores", &["azconfig.io"]),
    row(&["servicebus_namespace", "eventhub_namespace", "relay_namespace"], "namespace", &["servicebus.windows.net"]),
    row(&["eventgrid_topic"], "topic", &["eventgrid.azure.net"]),
    row(&["eventgrid_domain"], "domain", &["eventgrid.azure.net"]),
    row(&["search_service"], "searchService", &["search.windows.net"]),
    row(&["data_factory"], "dataFactory", &["datafactory.azure.net"]),
    row(&["data_factory"], "portal", &["adf.azure.com"]),
    row(SYNAPSE, "Sql", &["sql.azuresynapse.net"]),
    row(SYNAPSE, "SqlOnDemand", &["sql.azuresynapse.net"]),
    row(SYNAPSE, "Dev", &["dev.azuresynapse.net"]),
    row(&["synapse_private_link_hub"], "Web", &["azuresynapse.net"]),
    row(&["databricks_workspace"], "databricks_ui_api", &["azuredatabricks.net"]),
    row(&["databricks_workspace"], "browser_authentication", &["azuredatabricks.net"]),
    row(&["machine_learning_workspace"], "amlworkspace", &["api.azureml.ms", "notebooks.azure.net"]),
    row(&["kusto_cluster"], "cluster", &["*.kusto.windows.net"]),
    row(
        &["monitor_private_link_scope"],
        "azuremonitor",
        &["monitor.azure.com", "oms.opinsights.azure.com", "ods.opinsights.azure.com", "agentsvc.azure-automation.net"],
    ),
    row(&["automation_account"], "Webhook", &["azure-automation.net"]),
    row(&["automation_account"], "DSCAndHybridWorker", &["azure-automation.net"]),
    row(RECOVERY, "AzureBackup", &["*.backup.windowsazure.com"]),
    row(RECOVERY, "AzureSiteRecovery", &["siterecovery.windowsazure.com"]),
    row(&["batch_account"], "batchAccount", &["*.batch.azure.com"]),
    row(&["batch_account"], "nodeManagement", &["*.batch.azure.com"]),
    row(&["api_management"], "Gateway", &["azure-api.net"]),
    row(&["iothub"], "iotHub", &["azure-devices.net", "servicebus.windows.net"]),
    row(&["iothub_dps"], "iotDps", &["azure-devices-provisioning.net"]),
    row(&["signalr_service"], "signalr", &["service.signalr.net"]),
    row(&["web_pubsub"], "webpubsub", &["webpubsub.azure.com"]),
    row(&["purview_account"], "account", &["purview.azure.com", "purview-service.microsoft.com"]),
    row(&["purview_account"], "portal", &["purviewstudio.azure.com", "purview-service.microsoft.com"]),
    row(&["purview_account"], "platform", &["purview-service.microsoft.com"]),
];

/// Names that go on, or that are written two ways: an app's slots, and a container environment with or without its `s`.
const OPEN_ENDED: &[(&str, &str)] = &[("sites-", "sites"), ("managedenvironment", "managedEnvironments")];

/// The subresources of a resource type; none where the type is not known.
pub fn subresources(type_name: &str) -> impl Iterator<Item = &'static Subresource> {
    SUBRESOURCES.iter().filter(move |row| row.targets.contains(&super::short(type_name)))
}

/// Services decide for themselves whether case matters, so it never counts here.
pub fn subresource(type_name: &str, name: &str) -> Option<&'static Subresource> {
    let name = name.to_ascii_lowercase();
    let name = OPEN_ENDED.iter().find(|(start, _)| name.starts_with(start)).map_or(name.as_str(), |(_, base)| base);
    let name = name.strip_suffix("_secondary").unwrap_or(name);
    subresources(type_name).find(|row| row.name.eq_ignore_ascii_case(name))
}

impl Subresource {
    /// The public cloud's zone, unless its name holds a region.
    pub fn zone(&self) -> Option<String> {
        (!self.zones[0].starts_with('*')).then(|| format!("privatelink.{}", self.zones[0]))
    }

    pub fn resolves_in(&self, zone: &str) -> bool {
        let zone = zone.to_ascii_lowercase();
        self.zones.iter().any(|own| match own.strip_prefix('*') {
            Some(tail) => zone.contains("privatelink.") && zone.ends_with(tail),
            None => zone.strip_prefix("privatelink.") == Some(own),
        })
    }

    /// Whether a zone is known to be wrong. The other clouds' zones are listed only for vaults and storage.
    pub fn refuses(&self, zone: &str) -> bool {
        let sovereign = |zone: &str| [".us", ".cn", "usgovcloudapi.net"].iter().any(|end| zone.ends_with(end));
        !self.resolves_in(zone) && (!sovereign(zone) || self.zones.iter().any(|own| sovereign(own)))
    }
}

/// A network rule that lists subnets, each of which needs a service endpoint.
pub struct SubnetRule {
    pub type_name: &'static str,
    /// The nested block that holds it, or nothing.
    pub block: &'static str,
    pub argument: &'static str,
    pub service: &'static str,
    /// The flag that waives the need, or nothing.
    pub waiver: &'static str,
}

const fn rule(
    type_name: &'static str,
    block: &'static str,
    argument: &'static str,
    service: &'static str,
    waiver: &'static str,
) -> SubnetRule {
    SubnetRule { type_name, block, argument, service, waiver }
}

const WAIVER: &str = "ignore_missing_vnet_service_endpoint";

const ARM_RULES: &str = "body.properties.networkAcls.virtualNetworkRules";

/// By the azurerm type that the `azapi_resource` stands for.
pub const AZAPI_SUBNET_RULES: &[SubnetRule] = &[
    rule("azurerm_key_vault", ARM_RULES, "id", "Microsoft.KeyVault", "ignoreMissingVnetServiceEndpoint"),
    rule("azurerm_storage_account", ARM_RULES, "id", "Microsoft.Storage", ""),
];

pub const SUBNET_RULES: &[SubnetRule] = &[
    rule("key_vault", "network_acls", "virtual_network_subnet_ids", "Microsoft.KeyVault", ""),
    rule("storage_account", "network_rules", "virtual_network_subnet_ids", "Microsoft.Storage", ""),
    rule("storage_account_network_rules", "", "virtual_network_subnet_ids", "Microsoft.Storage", ""),
    rule("cognitive_account", "network_acls", "virtual_network_subnet_ids", "Microsoft.CognitiveServices", ""),
    rule("cognitive_account", "network_acls.virtual_network_rules", "subnet_id", "Microsoft.CognitiveServices", WAIVER),
    rule("ai_services", "network_acls.virtual_network_rules", "subnet_id", "Microsoft.CognitiveServices", WAIVER),
    rule("mssql_virtual_network_rule", "", "subnet_id", "Microsoft.Sql", WAIVER),
    rule("sql_virtual_network_rule", "", "subnet_id", "Microsoft.Sql", WAIVER),
    rule("postgresql_virtual_network_rule", "", "subnet_id", "Microsoft.Sql", WAIVER),
    rule("mysql_virtual_network_rule", "", "subnet_id", "Microsoft.Sql", ""),
    rule("cosmosdb_account", "virtual_network_rule", "id", "Microsoft.AzureCosmosDB", WAIVER),
    rule(
        "eventhub_namespace",
        "network_rulesets.virtual_network_rule",
        "subnet_id",
        "Microsoft.EventHub",
        "ignore_missing_virtual_network_service_endpoint",
    ),
    rule("servicebus_namespace", "network_rule_set.network_rules", "subnet_id", "Microsoft.ServiceBus", WAIVER),
    rule("servicebus_namespace_network_rule_set", "network_rules", "subnet_id", "Microsoft.ServiceBus", WAIVER),
    rule("linux_web_app", "site_config.ip_restriction", "virtual_network_subnet_id", "Microsoft.Web", ""),
    rule("windows_web_app", "site_config.ip_restriction", "virtual_network_subnet_id", "Microsoft.Web", ""),
    rule("linux_function_app", "site_config.ip_restriction", "virtual_network_subnet_id", "Microsoft.Web", ""),
    rule("windows_function_app", "site_config.ip_restriction", "virtual_network_subnet_id", "Microsoft.Web", ""),
];
