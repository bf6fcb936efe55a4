//! What the page's wasm and the worker's both need of the browser, and the worker's whole part in it.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};

use crate::worker::Server;

/// Smaller than Rust's default for wasm, and quicker.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

pub fn bytes_of(event: &Event) -> Vec<u8> {
    event.unchecked_ref::<MessageEvent>().data().unchecked_into::<Uint8Array>().to_vec()
}

/// Runs in the worker: answers each message.
pub fn serve() {
    log_panics();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let server = RefCell::new(Server::default());
    let port = scope.clone();
    let answer = Closure::<dyn Fn(Event)>::new(move |event: Event| {
        let reply = Uint8Array::from(&*server.borrow_mut().reply(&bytes_of(&event)));
        port.post_message_with_transfer(&reply, &Array::of1(&reply.buffer())).unwrap_throw();
    });
    scope.set_onmessage(Some(answer.into_js_value().unchecked_ref()));
}
