//! Which argument gives a resource its name, and which arguments of other resources take that name.

/// Types whose name is not in `name`.
const IDENTITIES: &[(&str, &str)] = &[
    ("aws_s3_bucket", "bucket"),
    ("aws_lambda_function", "function_name"),
    ("aws_key_pair", "key_name"),
    ("aws_db_instance", "identifier"),
    ("aws_rds_cluster", "cluster_identifier"),
    ("aws_redshift_cluster", "cluster_identifier"),
    ("aws_eks_node_group", "node_group_name"),
    ("aws_codecommit_repository", "repository_name"),
    ("aws_ecs_task_definition", "family"),
    ("google_project", "project_id"),
    ("google_service_account", "account_id"),
    ("google_bigquery_dataset", "dataset_id"),
    ("google_bigquery_table", "table_id"),
    ("google_secret_manager_secret", "secret_id"),
    ("google_artifact_registry_repository", "repository_id"),
    ("azuread_group", "display_name"),
    ("azuread_application", "display_name"),
    ("azuread_user", "user_principal_name"),
    ("kubernetes_namespace", "metadata.name"),
    ("kubernetes_namespace_v1", "metadata.name"),
];

/// Arguments, less `_name` or `_id`, that denote a type although neither its name nor its service says so.
/// True where the type is the parent, in whose resource group the user of the argument must be.
const ALIASES: &[(&str, &str, bool)] = &[
    ("virtual_network", "azurerm_virtual_network", true),
    ("recovery_vault", "azurerm_recovery_services_vault", true),
    ("azure_firewall", "azurerm_firewall", true),
    ("bot", "azurerm_bot_channels_registration", true),
    ("bot", "azurerm_bot_service_azure_bot", true),
    ("bot", "azurerm_bot_web_app", true),
    ("redis_cache", "azurerm_redis_cache", false),
    ("share", "azurerm_storage_share", false),
    ("key", "azurerm_key_vault_key", false),
    ("blob_container", "azurerm_storage_container", false),
    ("resource_group", "azurerm_resource_group", false),
    ("bucket", "aws_s3_bucket", false),
    ("s3_bucket", "aws_s3_bucket", false),
    ("target_bucket", "aws_s3_bucket", false),
    ("function", "aws_lambda_function", false),
    ("log_group", "aws_cloudwatch_log_group", false),
    ("role", "aws_iam_role", false),
    ("key", "aws_key_pair", false),
    ("cluster", "aws_eks_cluster", false),
    ("parameter_group", "aws_db_parameter_group", false),
    ("bucket", "google_storage_bucket", false),
    ("topic", "google_pubsub_topic", false),
    ("network", "google_compute_network", false),
    ("subnetwork", "google_compute_subnetwork", false),
    ("cluster", "google_container_cluster", false),
    ("namespace", "kubernetes_namespace", false),
    ("namespace", "kubernetes_namespace_v1", false),
];

/// Arguments that take a name although they end in neither `_name` nor `_id`. azurerm has none.
#[rustfmt::skip]
const BARE: &[&str] = &[
    "bucket", "s3_bucket", "target_bucket", "topic", "subscription", "role", "roles", "user", "users", "group", "groups", "cluster",
    "network", "subnetwork", "instance", "router", "namespace", "repository", "database", "dataset", "managed_zone", "project",
    "iam_instance_profile", "launch_configuration", "task_definition", "rule", "service",
];

/// Names that are unique in all of Azure, so that a match is the same resource whatever group is stated.
const GLOBAL: &[&str] = &[
    "key_vault",
    "storage_account",
    "container_registry",
    "cosmosdb_account",
    "eventhub_namespace",
    "servicebus_namespace",
    "mssql_server",
    "sql_server",
    "postgresql_server",
    "mysql_server",
    "mysql_flexible_server",
    "api_management",
    "redis_cache",
    "iothub",
];

/// Data sources that look up a resource of another type's name.
const LOOKUPS: &[(&str, &str)] = &[
    ("azurerm_private_endpoint_connection", "azurerm_private_endpoint"),
    ("azurerm_key_vault_certificate_data", "azurerm_key_vault_certificate"),
];

/// Providers that work out values and keep nothing anywhere, so that two of a name are not one thing.
const GENERATORS: &[&str] =
    &["azurecaf", "random", "tls", "time", "null", "template", "archive", "cloudinit", "terraform"];

pub fn is_generator(provider: &str) -> bool {
    GENERATORS.contains(&provider)
}

pub fn identity(type_name: &str) -> &'static str {
    if type_name.starts_with("azurerm_") {
        return "name";
    }
    IDENTITIES.iter().find(|(of, _)| *of == type_name).map_or("name", |(_, argument)| argument)
}

pub fn is_global(type_name: &str) -> bool {
    GLOBAL.contains(&super::short(type_name))
}

pub fn looks_up(data_type: &str) -> &str {
    LOOKUPS.iter().find(|(of, _)| *of == data_type).map_or(data_type, |(_, target)| target)
}

/// What an argument that may hold a name is the name of: `virtual_network` for `virtual_network_name`.
pub fn stem<'a>(user_type: &str, argument: &'a str) -> Option<&'a str> {
    let named = argument.strip_suffix("_name").or_else(|| argument.strip_suffix("_names"));
    if user_type.starts_with("azurerm_") {
        // These name a group that the resource itself will make.
        return named
            .filter(|stem| !["managed_", "infrastructure_", "node_"].iter().any(|start| stem.starts_with(start)));
    }
    let bare = BARE.contains(&argument).then(|| argument.strip_suffix('s').unwrap_or(argument));
    named.or_else(|| argument.strip_suffix("_id")).or_else(|| argument.strip_suffix("_identifier")).or(bare)
}

/// Whether an argument's stem denotes a type. If so, whether that type is the user's parent.
pub fn denotes(user_type: &str, stem: &str, target_type: &str) -> Option<bool> {
    let ((user_provider, user), (provider, target)) = (user_type.split_once('_')?, target_type.split_once('_')?);
    let kin = user_provider == provider || (user_provider, provider) == ("helm", "kubernetes");
    if !kin || user_type == target_type {
        return None;
    }
    let service = |name: &'_ str| name.split('_').next().map(str::to_owned);
    let same_service = service(user) == service(target);
    if let Some(&(_, _, parent)) = ALIASES.iter().find(|alias| (alias.0, alias.1) == (stem, target_type)) {
        // Many things name a network without being part of it.
        return Some(parent && (stem != "virtual_network" || same_service || user == "subnet"));
    }
    let ends_with = |whole: &str, tail: &str| whole.strip_suffix(tail).is_some_and(|rest| rest.ends_with('_'));
    // A solution is a resource beside its workspace, and may be in any group.
    let parent = same_service && provider == "azurerm" && user != "log_analytics_solution";
    if stem == target || same_service && ends_with(target, stem) {
        Some(parent)
    } else {
        (target.contains('_') && ends_with(stem, target)).then_some(false)
    }
}
