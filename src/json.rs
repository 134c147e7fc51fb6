//! What the JSON of every command has in common.

use deosil_base::Status;
use serde_json::Value;

/// A JSON object with `status` first, and without the fields that are null.
pub(crate) fn with_status(status: Status, fields: Value) -> Value {
    let Value::Object(fields) = fields else { return fields };
    let status = ("status".to_owned(), status.to_string().into());
    std::iter::once(status).chain(fields.into_iter().filter(|(_, value)| !value.is_null())).collect()
}

/// For serde: a [`Status`] as its name.
pub(crate) mod status_name {
    use deosil_base::Status;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(status: &Status, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(status)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Status, D::Error> {
        let (name, all) = (
            String::deserialize(deserializer)?,
            [Status::Exact, Status::Found, Status::Impossible, Status::Unknown],
        );
        all.into_iter()
            .find(|status| status.to_string() == name)
            .ok_or_else(|| D::Error::custom("there is no such status"))
    }
}
