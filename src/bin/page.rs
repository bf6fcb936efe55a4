//! The page. Trunk builds it for wasm32.

fn main() {
    #[cfg(target_arch = "wasm32")]
    unknot::ui::start();
}
