//! One type for several values, as Terraform finds it for a list's elements or a conditional's branches.

use super::Value;

/// The values in their common type: beside a string, at any depth, a number or a boolean becomes a string.
pub(super) fn unified(values: &[Value]) -> Vec<Value> {
    if values.iter().any(|value| matches!(value, Value::String(_) | Value::Template(_))) {
        return values.iter().map(|value| value.to_text().map_or_else(|| value.clone(), Value::String)).collect();
    }
    let parts = |value: &Value| -> Option<Vec<Value>> {
        value.items().map(<[Value]>::to_vec).or_else(|| Some(value.fields()?.values().cloned().collect()))
    };
    let collections: Vec<&Value> = values.iter().filter(|it| it.items().is_some() || it.fields().is_some()).collect();
    let [first, _, ..] = collections[..] else { return values.to_vec() };
    let mut rows: Vec<Vec<Value>> = collections.iter().filter_map(|value| parts(value)).collect();
    let same_shape = collections.iter().all(|other| match (first, other) {
        (Value::Map(a), Value::Map(b)) => a.keys().eq(b.keys()),
        (Value::List(a), Value::List(b)) => a.len() == b.len(),
        _ => false,
    });
    // Tuples and objects of one shape are unified place by place. Any others become lists or maps.
    if same_shape {
        for place in 0..rows[0].len() {
            let column: Vec<Value> = rows.iter().map(|row| row[place].clone()).collect();
            rows.iter_mut().zip(unified(&column)).for_each(|(row, value)| row[place] = value);
        }
    } else {
        let all = unified(&rows.concat());
        rows.iter_mut().flatten().zip(all).for_each(|(old, new)| *old = new);
    }
    let mut rows = rows.into_iter();
    let rebuilt = |value: &Value| match value {
        Value::List(_) => Value::list(rows.next().unwrap_or_default()),
        Value::Set(_) => Value::set(rows.next().unwrap_or_default()),
        Value::Map(fields) => Value::map(fields.keys().cloned().zip(rows.next().unwrap_or_default())),
        _ => value.clone(),
    };
    values.iter().map(rebuilt).collect()
}

/// The text by which Terraform orders the collections in a set.
pub(super) fn order_key(value: &Value) -> String {
    let each = |item| order_key(item) + ";";
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::List(items) | Value::Set(items) => items.iter().map(each).chain(["]".into()]).collect(),
        Value::Map(fields) => fields.values().map(each).chain([">".into()]).collect(),
        _ => value.to_text().map_or_else(|| "~".into(), |text| text.to_string()),
    }
}
