//! Terraform's and Azure's errors, and what each means.

pub(super) struct Cause {
    /// The error holds one phrase of each group, in any case.
    cues: &'static [&'static [&'static str]],
    /// Ends the sentence "X failed because ...".
    pub because: &'static str,
    pub story: &'static str,
    pub advice: &'static str,
    /// The rules whose findings can explain it, likeliest first.
    pub rules: &'static [&'static str],
}

const UNANSWERED: &[&str] = &[
    "context deadline exceeded",
    "no such host",
    "i/o timeout",
    "dial tcp",
    "connection reset",
    "connection refused",
    ": eof",
    "statuscode=0",
    "timeout while waiting",
];
const UNREACHABLE: &[&str] = &["endpoint-race", "endpoint-dns", "endpoint-subresource"];
const NOT_FOUND: &[&str] = &["parent-mismatch", "missing-reference", "early-read"];
const ORDER: &str = "Refer to it, as in `azurerm_key_vault.main.name`, instead of spelling out its name, and check that the resource group is the parent's.";

/// The first that fits is taken.
const CAUSES: &[Cause] = &[
    Cause {
        cues: &[&[" cycle: ", "self-referential block", "self reference"]],
        because: "its references form a loop",
        story: "Terraform lists everything that is tangled, in no order, and stops before it plans. If the configuration shows no loop, the state does: `create_before_destroy`, or the dependencies of something being destroyed.",
        advice: "Paste the configuration, and the shortest loop is drawn with the line that makes each edge.",
        rules: &["reference-cycle"],
    },
    Cause {
        cues: &[
            &["root resource was present, but now absent", "root object was present, but now absent"],
            &["cognitive_account_customer_managed_key"],
        ],
        because: "the provider attached the key and then could not read it back",
        story: "From azurerm 2.75 to 3.84 an empty client ID is sent where `identity_client_id` is not set, and Azure then does not show the key. A grant that is not yet in place has the same effect.",
        advice: "Upgrade to 3.85 or later, or set `identity_client_id`; and make the key wait for the grant.",
        rules: &["provider-defect", "access-race"],
    },
    Cause {
        cues: &[&["root resource was present, but now absent", "root object was present, but now absent"]],
        because: "the provider created it and then could not read it back",
        story: "Azure answered \"not found\" to the read that follows every create. Either the read came too soon, or something else removed the resource at once.",
        advice: "It probably exists: import it before you apply again, and look for an inline block or a policy that removes it.",
        rules: &["inline-conflict", "provider-defect"],
    },
    Cause {
        cues: &[&[
            "subnetshavenoserviceendpointsconfigured",
            "virtualnetworkrulebadrequest",
            "do not have serviceendpoints",
        ]],
        because: "a subnet in its network rules lacks the service endpoint",
        story: "A firewall can admit a subnet only if that subnet has the service endpoint for the service.",
        advice: "Add the service that the error names, such as `Microsoft.Storage`, to the subnet's service endpoints.",
        rules: &["missing-service-endpoint"],
    },
    Cause {
        cues: &[&["keybasedauthenticationnotpermitted", "key based authentication is not permitted"]],
        because: "the provider used an account key, and the account refuses keys",
        story: "Before 5.0, azurerm calls a storage account's data plane with the account key unless it is told otherwise.",
        advice: "Set `storage_use_azuread = true` on the provider, and give whoever runs Terraform the blob and queue data roles.",
        rules: &["provider-defect"],
    },
    Cause {
        cues: &[
            &[
                "forbiddenbyfirewall",
                "forbiddenbyconnection",
                "client address is not authorized",
                "public network access is disabled",
                "not an approved private link",
                "authorizationfailure",
                "not authorized to perform this operation.",
                "ip-address-rejected",
            ],
            &["403", "forbidden", "authorizationfailure"],
        ],
        because: "the firewall refused the runner's connection",
        story: "This 403 is about the network, not about rights: the request reached the public address, and not a private endpoint. No role or policy will help.",
        advice: "Run Terraform from a network that resolves the name to the endpoint, and make the resource wait for the endpoint, its DNS record and the zone's link.",
        rules: UNREACHABLE,
    },
    Cause {
        cues: &[
            &[
                "forbiddenbyrbac",
                "forbiddenbypolicy",
                "accessdenied",
                "permission on key vault",
                "caller is not authorized",
                "authorizationpermissionmismatch",
                "keyvaultauthenticationfailure",
                "keyvaultaccessforbidden",
                "does not have required key vault permissions",
                "does not have the required key vault permissions",
                "azurekeyvaultmissingpermissions",
                "lacks permissions to read key rotation",
            ],
            &["vault", "azurerm", "storage", "container"],
        ],
        because: "no access policy or role allowed it",
        story: "This 403 is about rights, not the network: the request got through. Creating a vault or an account grants its creator nothing, and Owner and Contributor carry no rights to data.",
        advice: "Grant the identity that the error names, and make the resource wait for the grant with `depends_on`. A new role can take minutes to spread.",
        rules: &["access-race", "inline-conflict"],
    },
    Cause {
        cues: &[
            &[
                "getcertificatecontacts",
                "retrieving `contact`",
                "retrieving contact",
                "waiting for vault",
                "waiting for key vault",
                "to become available: connecting to",
            ],
            UNANSWERED,
        ],
        because: "the provider called the vault's own address, and got no answer",
        story: "azurerm reads a vault's certificate contacts from its data plane on every refresh, whether or not it has any. The runner cannot resolve or reach that address, so even a plan fails.",
        advice: "On the runner, `nslookup NAME.vault.azure.net` must give an address that it can reach. To get out of the deadlock, apply once with `-refresh=false`.",
        rules: &["endpoint-cycle"],
    },
    Cause {
        cues: &[
            &[
                "static website",
                "queue properties",
                "queue service",
                "queues service",
                "blob service",
                "table service",
                "file service",
                "getserviceproperties",
                "waiting for the data plane",
            ],
            UNANSWERED,
        ],
        because: "the provider called the storage account's data plane, and got no answer",
        story: "Before 5.0, azurerm reads an account's queue and static-website properties on every create and refresh. The website call goes to `blob`, so a `web` endpoint does not help.",
        advice: "Set `features { storage { data_plane_available = false } }` on azurerm 4.47 or later, or give the runner a way to the account's `blob` and `queue` addresses.",
        rules: &["endpoint-cycle", "endpoint-race", "endpoint-subresource", "endpoint-dns"],
    },
    Cause {
        cues: &[&["static website", "queue properties"], &["status 404", "statuscode=404"]],
        because: "the storage account's data plane did not know the account",
        story: "Before 5.0, azurerm reads an account's queue and static-website properties on every create and refresh. A 404 means that the account was only just made, or that the name resolves to another service's or another account's endpoint.",
        advice: "Look up the account's `blob` and `queue` names from the runner. On azurerm 4.47 or later, `features { storage { data_plane_available = false } }` skips the call.",
        rules: &["endpoint-cycle", "endpoint-dns"],
    },
    Cause {
        cues: &[
            &[
                ".vault.",
                ".vaultcore.",
                ".core.windows.net",
                ".core.usgovcloudapi.net",
                ".core.chinacloudapi.cn",
                ".azconfig.io",
                "keyvault.baseclient",
                "containers.client",
                "shares.client",
                "queues.client",
                "blobs.client",
                "tables.client",
                "filesystems.client",
                "azurerm_key_vault_secret",
                "azurerm_key_vault_key",
                "azurerm_storage_container",
            ],
            UNANSWERED,
        ],
        because: "its data plane's address did not resolve, or did not answer",
        story: "Once a private endpoint exists, the name points into a `privatelink` zone. It then needs a record there, a link from the zone to the runner's network, and a route.",
        advice: "Look the host name up from the runner. Make the resource wait for the endpoint, its DNS record and the zone's link.",
        rules: &["endpoint-race", "endpoint-subresource", "endpoint-dns", "endpoint-cycle", "missing-reference"],
    },
    Cause {
        cues: &[&["accountprovisioningstateinvalid"]],
        because: "its cognitive account was still being updated",
        story: "Azure refuses an endpoint while the account is in state `Accepted`, as it is while a customer-managed key is attached.",
        advice: "Order the endpoint and whatever else changes the account, one after the other, with `depends_on`.",
        rules: &["provider-defect"],
    },
    Cause {
        cues: &[&["purge protection", "purgeprotection"], &["must be", "requires", "keyvaultpolicyerror"]],
        because: "its key is in a vault without purge protection",
        story: "A service loses its data with its key, so it takes keys only from a vault that cannot be purged.",
        advice: "Set `purge_protection_enabled = true` on the vault. It can never be turned off again.",
        rules: &["provider-defect"],
    },
    Cause {
        cues: &[
            &["needs to be imported into the state"],
            &["azurerm_key_vault_access_policy", "azurerm_storage_account_network_rules", "\"azurerm_subnet\""],
        ],
        because: "it exists in Azure, and not in the state",
        story: "An inline block of its parent may have made it first. A vault also has only one access policy for each principal.",
        advice: "Keep one form, inline or standalone, and import what is there already.",
        rules: &["inline-conflict"],
    },
    Cause {
        cues: &[&["parentresourcenotfound"]],
        because: "its parent did not exist, or not yet",
        story: "Terraform orders resources only by references. If a second apply passes, the parent was still being made; if it never does, the name or the resource group is wrong.",
        advice: ORDER,
        rules: &["missing-reference", "parent-mismatch"],
    },
    Cause {
        cues: &[&["resourcegroupnotfound"]],
        because: "its resource group did not exist, or not yet",
        story: "Terraform orders resources only by references. If a second apply passes, the group was still being made; if it never does, its name or the subscription is wrong.",
        advice: "Refer to the group, as in `azurerm_resource_group.main.name`, instead of spelling out its name.",
        rules: &["missing-reference", "early-read"],
    },
    Cause {
        cues: &[&[
            "resourcenotfound",
            "invalidresourcereference",
            "was not found",
            "nosuchbucket",
            "nosuchentity",
            "unable to locate storage account",
            "error 404",
            "could not be found",
        ]],
        because: "something that it names did not exist, or not yet",
        story: "Terraform orders resources only by references, and reads a data source during the plan whenever its arguments are known.",
        advice: ORDER,
        rules: NOT_FOUND,
    },
    Cause {
        cues: &[
            &[
                "onlyonegroupidpermitted",
                "incorrectprivatelinkserviceconnectiongroupid",
                "invalidprivatelinkserviceconnectiongroupid",
                "groupid",
            ],
            &["private endpoint", "private_endpoint"],
        ],
        because: "it asks for a subresource that its target does not offer",
        story: "An endpoint takes one subresource, by the name that the target's service gives it.",
        advice: "A vault has `vault`. A storage account has `blob`, `queue`, `table`, `file`, `web` and `dfs`, one for each endpoint.",
        rules: &["endpoint-subresource"],
    },
    Cause {
        cues: &[&["blocks of type \"private_endpoint\" are not expected"]],
        because: "no azurerm version has a `private_endpoint` block",
        story: "The block was proposed, and never built.",
        advice: "Write an `azurerm_private_endpoint` resource.",
        rules: &["inline-endpoint"],
    },
];

pub(super) fn cause(error: &str) -> Option<&'static Cause> {
    // The space lets a cue ask for the start of a word.
    let error = format!(" {}", error.to_lowercase());
    CAUSES.iter().find(|cause| cause.cues.iter().all(|group| group.iter().any(|cue| error.contains(cue))))
}
