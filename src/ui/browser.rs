//! Small services of the browser.

use gloo::timers::callback::Timeout;
use js_sys::{Array, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, Event, HtmlAnchorElement, HtmlElement, Url};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn mark(name: &str);

    /// Fails where the clipboard is denied or, outside a secure context, absent.
    #[wasm_bindgen(js_namespace = ["navigator", "clipboard"], js_name = writeText, catch)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
}

pub fn mark_after_paint(name: &'static str) {
    request_animation_frame(move || _ = Timeout::new(0, move || mark(name)).forget());
}

/// Saves a string or bytes as a file.
pub fn download(name: &str, content: &JsValue) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(content))?)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(60_000, move || _ = Url::revoke_object_url(&url)).forget();
    Ok(())
}

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &JsValue::from_str(name), value);
    }
    object.into()
}

/// `undefined` where there is no such field, or no object.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &JsValue::from_str(name)).unwrap_or_default()
}

pub fn strings(strings: &[String]) -> JsValue {
    strings.iter().map(JsValue::from).collect::<Array>().into()
}

/// An exception's message, to end a sentence with.
pub fn reason(error: &JsValue) -> String {
    field(error, "message").as_string().unwrap_or_else(|| "no reason was given".into()).trim_end_matches('.').into()
}

/// The nearest element around an event's target that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

/// Gives an element the focus, once the changes now under way have reached the document.
pub fn focus_soon(selector: &'static str) {
    request_animation_frame(move || _ = find(selector).map(|element| element.focus()));
}
