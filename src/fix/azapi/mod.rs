//! A vault or a storage account, rewritten as an `azapi_resource`.

use super::Refused;
use super::plan::Plan;
use crate::config::NodeId;

impl Plan<'_, '_> {
    pub fn rewrite_in_azapi(&mut self, host: NodeId) -> Result<(), Refused> {
        Err(format!("{} has no azapi mapping.", self.say(host)))
    }
}
