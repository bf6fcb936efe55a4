//! The shapes of resource IDs, URIs and ARNs.

/// Each type's place in Azure Resource Manager: its namespace, and the collection that ends its ID.
pub const ARM_TYPES: &[(&str, &str, &str)] = &[
    ("azurerm_resource_group", "Microsoft.Resources", "resourceGroups"),
    ("azurerm_key_vault", "Microsoft.KeyVault", "vaults"),
    ("azurerm_storage_account", "Microsoft.Storage", "storageAccounts"),
    ("azurerm_storage_container", "Microsoft.Storage", "containers"),
    ("azurerm_storage_queue", "Microsoft.Storage", "queues"),
    ("azurerm_key_vault_secret", "Microsoft.KeyVault", "secrets"),
    ("azurerm_key_vault_key", "Microsoft.KeyVault", "keys"),
    ("azurerm_key_vault_certificate", "Microsoft.KeyVault", "certificates"),
    ("azurerm_virtual_network", "Microsoft.Network", "virtualNetworks"),
    ("azurerm_subnet", "Microsoft.Network", "subnets"),
    ("azurerm_network_security_group", "Microsoft.Network", "networkSecurityGroups"),
    ("azurerm_application_security_group", "Microsoft.Network", "applicationSecurityGroups"),
    ("azurerm_network_interface", "Microsoft.Network", "networkInterfaces"),
    ("azurerm_public_ip", "Microsoft.Network", "publicIPAddresses"),
    ("azurerm_route_table", "Microsoft.Network", "routeTables"),
    ("azurerm_nat_gateway", "Microsoft.Network", "natGateways"),
    ("azurerm_lb", "Microsoft.Network", "loadBalancers"),
    ("azurerm_lb_backend_address_pool", "Microsoft.Network", "backendAddressPools"),
    ("azurerm_lb_probe", "Microsoft.Network", "probes"),
    ("azurerm_application_gateway", "Microsoft.Network", "applicationGateways"),
    ("azurerm_firewall", "Microsoft.Network", "azureFirewalls"),
    ("azurerm_firewall_policy", "Microsoft.Network", "firewallPolicies"),
    ("azurerm_virtual_hub", "Microsoft.Network", "virtualHubs"),
    ("azurerm_virtual_network_gateway", "Microsoft.Network", "virtualNetworkGateways"),
    ("azurerm_private_endpoint", "Microsoft.Network", "privateEndpoints"),
    ("azurerm_private_dns_zone", "Microsoft.Network", "privateDnsZones"),
    ("azurerm_dns_zone", "Microsoft.Network", "dnsZones"),
    ("azurerm_user_assigned_identity", "Microsoft.ManagedIdentity", "userAssignedIdentities"),
    ("azurerm_container_registry", "Microsoft.ContainerRegistry", "registries"),
    ("azurerm_kubernetes_cluster", "Microsoft.ContainerService", "managedClusters"),
    ("azurerm_container_app_environment", "Microsoft.App", "managedEnvironments"),
    ("azurerm_container_app", "Microsoft.App", "containerApps"),
    ("azurerm_log_analytics_workspace", "Microsoft.OperationalInsights", "workspaces"),
    ("azurerm_application_insights", "Microsoft.Insights", "components"),
    ("azurerm_monitor_action_group", "Microsoft.Insights", "actionGroups"),
    ("azurerm_service_plan", "Microsoft.Web", "serverFarms"),
    ("azurerm_app_service_plan", "Microsoft.Web", "serverfarms"),
    ("azurerm_linux_web_app", "Microsoft.Web", "sites"),
    ("azurerm_windows_web_app", "Microsoft.Web", "sites"),
    ("azurerm_linux_function_app", "Microsoft.Web", "sites"),
    ("azurerm_windows_function_app", "Microsoft.Web", "sites"),
    ("azurerm_mssql_server", "Microsoft.Sql", "servers"),
    ("azurerm_mssql_database", "Microsoft.Sql", "databases"),
    ("azurerm_mssql_elasticpool", "Microsoft.Sql", "elasticPools"),
    ("azurerm_postgresql_flexible_server", "Microsoft.DBforPostgreSQL", "flexibleServers"),
    ("azurerm_mysql_flexible_server", "Microsoft.DBforMySQL", "flexibleServers"),
    ("azurerm_cosmosdb_account", "Microsoft.DocumentDB", "databaseAccounts"),
    ("azurerm_redis_cache", "Microsoft.Cache", "redis"),
    ("azurerm_cognitive_account", "Microsoft.CognitiveServices", "accounts"),
    ("azurerm_search_service", "Microsoft.Search", "searchServices"),
    ("azurerm_eventhub_namespace", "Microsoft.EventHub", "namespaces"),
    ("azurerm_eventhub", "Microsoft.EventHub", "eventhubs"),
    ("azurerm_servicebus_namespace", "Microsoft.ServiceBus", "namespaces"),
    ("azurerm_servicebus_queue", "Microsoft.ServiceBus", "queues"),
    ("azurerm_servicebus_topic", "Microsoft.ServiceBus", "topics"),
    ("azurerm_eventgrid_topic", "Microsoft.EventGrid", "topics"),
    ("azurerm_data_factory", "Microsoft.DataFactory", "factories"),
    ("azurerm_databricks_workspace", "Microsoft.Databricks", "workspaces"),
    ("azurerm_synapse_workspace", "Microsoft.Synapse", "workspaces"),
    ("azurerm_app_configuration", "Microsoft.AppConfiguration", "configurationStores"),
    ("azurerm_api_management", "Microsoft.ApiManagement", "service"),
    ("azurerm_automation_account", "Microsoft.Automation", "automationAccounts"),
    ("azurerm_recovery_services_vault", "Microsoft.RecoveryServices", "vaults"),
    ("azurerm_linux_virtual_machine", "Microsoft.Compute", "virtualMachines"),
    ("azurerm_windows_virtual_machine", "Microsoft.Compute", "virtualMachines"),
    ("azurerm_virtual_machine", "Microsoft.Compute", "virtualMachines"),
    ("azurerm_managed_disk", "Microsoft.Compute", "disks"),
    ("azurerm_disk_encryption_set", "Microsoft.Compute", "diskEncryptionSets"),
    ("azurerm_availability_set", "Microsoft.Compute", "availabilitySets"),
    ("azurerm_role_assignment", "Microsoft.Authorization", "roleAssignments"),
    ("azurerm_management_group", "Microsoft.Management", "managementGroups"),
    ("google_pubsub_topic", "", "topics"),
    ("google_pubsub_subscription", "", "subscriptions"),
    ("google_compute_network", "", "networks"),
    ("google_compute_subnetwork", "", "subnetworks"),
    ("google_secret_manager_secret", "", "secrets"),
    ("google_kms_key_ring", "", "keyRings"),
    ("google_kms_crypto_key", "", "cryptoKeys"),
];

/// Host names: what follows the resource's name, its type, and the attribute that holds `https://host/`.
pub const HOSTS: &[(&str, &str, &str)] = &[
    (".vault.", "azurerm_key_vault", "vault_uri"),
    (".blob.core.", "azurerm_storage_account", "primary_blob_endpoint"),
    (".dfs.core.", "azurerm_storage_account", "primary_dfs_endpoint"),
    (".file.core.", "azurerm_storage_account", "primary_file_endpoint"),
    (".queue.core.", "azurerm_storage_account", "primary_queue_endpoint"),
    (".table.core.", "azurerm_storage_account", "primary_table_endpoint"),
];

/// ARNs: the service, what precedes the name in the last field, and the type.
pub const ARNS: &[(&str, &str, &str)] = &[
    ("s3", "", "aws_s3_bucket"),
    ("sns", "", "aws_sns_topic"),
    ("sqs", "", "aws_sqs_queue"),
    ("iam", "role", "aws_iam_role"),
    ("iam", "policy", "aws_iam_policy"),
    ("lambda", "function", "aws_lambda_function"),
    ("dynamodb", "table", "aws_dynamodb_table"),
    ("kinesis", "stream", "aws_kinesis_stream"),
    ("logs", "log-group", "aws_cloudwatch_log_group"),
];

/// The azurerm type that an `azapi_resource` of this `type` stands for.
pub fn azapi_kind(arm_type: &str) -> Option<&'static str> {
    let path = arm_type.split('@').next()?;
    let (namespace, collection) = (path.split('/').next()?, path.rsplit('/').next()?);
    ARM_TYPES
        .iter()
        .find(|row| row.1.eq_ignore_ascii_case(namespace) && row.2.eq_ignore_ascii_case(collection))
        .map(|row| row.0)
}
