//! Whether a name says that the value it is given is a secret.

/// How far a name, such as `admin_password`, `AccountKey` or `ARM_CLIENT_SECRET`, marks a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    /// It describes a secret without being one: `secret_name`, `password_length`.
    Harmless,
    None,
    /// Some key. Most are lookup keys, so the value decides.
    Key,
    Secret,
}

/// Only so much of a name's end is read.
const NAME_BYTES: usize = 100;
/// Last words that make a name harmless.
const DESCRIPTIONS: &str = "name names id ids type types description permissions tags version date location scope \
    role roles opts size length enabled disabled required policy path file uri url endpoint days interval count \
    special source store each on authentication";
/// Last words that say which copy or spelling of a thing is meant, and not what it is.
const QUALIFIERS: &str = "value values wo b64 base64 plain plaintext text string raw json pem data content contents \
    map list old new current previous primary secondary default dev test qa stage staging prod production";
/// These mark a secret wherever they stand in a name.
const PASSWORDS: [&str; 6] = ["password", "passwords", "passwd", "passwort", "passphrase", "connectionstring"];
/// These mark a secret at the end of a name.
const ENDINGS: [&str; 9] =
    ["secret", "secrets", "token", "tokens", "credential", "credentials", "apikey", "accesskey", "privatekey"];
const LAST_WORDS: &str = "pw pwd pass psk pat sas sig signature creds pin pfx authorization connstr dsn";
/// Kinds of key that are secret.
const SECRET_KEYS: &str = "access account admin api app application auth authentication authorization client \
    encryption function host instrumentation licence license master preshared primary private registration sas \
    secondary secret shared signing storage subscription workspace";

pub fn hint(name: &str) -> Hint {
    let words = words(&name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..]);
    let is_pair = |first: &str, second: &[&str]| {
        words.windows(2).any(|pair| first.starts_with(&pair[0]) && pair[0].len() > 3 && second.contains(&&*pair[1]))
    };
    if is_pair("webhook", &["url", "uri"]) {
        return Hint::Secret;
    }
    if words.last().is_some_and(|last| among(DESCRIPTIONS, last)) {
        return Hint::Harmless;
    }
    let is_password = |word: &String| PASSWORDS.iter().any(|password| word.ends_with(password));
    if is_pair("connection", &["string", "strings", "str"]) || words.iter().any(is_password) {
        return Hint::Secret;
    }
    let Some(head) = words.iter().rposition(|word| !among(QUALIFIERS, word)) else { return Hint::None };
    let kind = head.checked_sub(1).map_or("", |before| &words[before]);
    match words[head].as_str() {
        "key" | "keys" if kind == "public" => Hint::Harmless,
        "key" | "keys" if among(SECRET_KEYS, kind) => Hint::Secret,
        "key" => Hint::Key,
        "tokens" if kind == "http" => Hint::Harmless,
        word if among(LAST_WORDS, word) || ENDINGS.iter().any(|ending| word.ends_with(ending)) => Hint::Secret,
        _ => Hint::None,
    }
}

/// Whether a short text names a secret anywhere. Wider than [`hint`], for where hiding too much costs little.
pub fn is_mentioned(text: &str) -> bool {
    let words = words(text);
    let joined = words.concat();
    PASSWORDS.iter().chain(&ENDINGS).any(|word| joined.contains(word))
        || words.iter().skip(1).any(|word| word.starts_with("key"))
        || hint(text) == Hint::Secret
}

/// Whether a resource type exists to store a secret, such as `azurerm_key_vault_secret`.
pub fn stores_a_secret(type_name: &str) -> bool {
    const STORES: &str = "secret secrets secretsmanager password certificate parameter variable credential named";
    type_name.split('_').any(|word| among(STORES, word))
}

/// Whether an argument is the one in which such a resource, or a pair of name and value, keeps the value.
pub fn is_payload(argument: &str) -> bool {
    among("value value_wo default data binary_data data_json contents plaintext_value secure_value", argument)
}

/// Whether a value looks made by a random generator and not by a person.
pub fn is_opaque(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_mixed = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
    value.len() >= 16 && !value.contains([' ', '.']) && !value.starts_with('/') && (is_hex || is_mixed)
}

/// Whether a word is in a list that has spaces between its words.
pub fn among(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// The words of a name in any of the usual spellings, in lower case and without digits at their ends.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for character in name.chars() {
        if !character.is_alphanumeric() || (character.is_uppercase() && previous.is_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphanumeric()) {
            word.push(character.to_ascii_lowercase());
        }
        previous = character;
    }
    for word in words.iter_mut().filter(|word| !word.ends_with("64")) {
        word.truncate(word.trim_end_matches(|last: char| last.is_ascii_digit()).len());
    }
    words.retain(|word| !word.is_empty());
    words
}
