//! Each rule on the ways people write its fault, beside the nearest configuration that must stay quiet.

mod access_race;
mod cases;
mod check;
mod early_read;
mod endpoint_cycle;
mod endpoint_dns;
mod endpoint_race;
mod endpoint_subresource;
mod error_log;
mod inline_conflict;
mod inline_endpoint;
mod manual;
mod missing_reference;
mod missing_service_endpoint;
mod parent_mismatch;
mod parts;
mod perpetual_diff;
mod provider_defect;
mod provider_version;
mod reference_cycle;
mod silence;
mod sleep_ordering;
mod text;
mod undeclared_reference;
