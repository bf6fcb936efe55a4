//! The Web Worker that runs the engine. Trunk builds it for wasm32.

fn main() {
    #[cfg(target_arch = "wasm32")]
    unknot::port::serve();
}
