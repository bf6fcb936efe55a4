//! Saves the picture, as it is shown, to a file.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement, Url};

use super::Pane;
use crate::diagram::Diagram;
use crate::export::{dot, mermaid, svg};
use crate::ui::browser;

/// The largest canvas that every browser allows.
const MOST_PIXELS: f64 = 16e6;
const LONGEST_SIDE: f64 = 16e3;

#[derive(Clone, Copy)]
pub enum Format {
    Svg,
    Png,
    Mermaid,
    Dot,
}

pub fn save(pane: Pane, format: Format) {
    let diagram = pane.diagram.get_untracked();
    spawn_local(async move {
        let (name, content) = match format {
            Format::Svg => ("graph.svg", Ok(svg::render(&diagram).into())),
            Format::Png => ("graph.png", png(&diagram).await),
            Format::Mermaid => ("graph.mmd", Ok(mermaid::render(&diagram).into())),
            Format::Dot => ("graph.dot", Ok(dot::render(&diagram).into())),
        };
        if let Err(error) = content.and_then(|content| browser::download(name, &content)) {
            pane.on_problem.run(format!("The graph could not be saved: {}.", browser::reason(&error)));
        }
    });
}

async fn png(diagram: &Diagram) -> Result<JsValue, JsValue> {
    let (size, options) = (svg::size(diagram), BlobPropertyBag::new());
    options.set_type("image/svg+xml");
    let source = Blob::new_with_str_sequence_and_options(&Array::of1(&svg::render(diagram).into()), &options)?;
    let (image, url) = (HtmlImageElement::new()?, Url::create_object_url_with_blob(&source)?);
    image.set_src(&url);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&url)?;
    decoded?;

    let (width, height) = (f64::from(size.x), f64::from(size.y));
    let scale = (MOST_PIXELS / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height)).min(2.0);
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(((width * scale) as u32).max(1));
    canvas.set_height(((height * scale) as u32).max(1));
    let refusal = || JsError::new("the browser would not draw it; SVG has no such limit");
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or_else(refusal)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;
    let encoded = Promise::new(&mut |resolve, reject| {
        _ = canvas.to_blob(&resolve).map_err(|error| reject.call1(&JsValue::NULL, &error))
    });
    let blob = JsFuture::from(encoded).await?;
    if blob.is_null() { Err(refusal().into()) } else { Ok(blob) }
}
