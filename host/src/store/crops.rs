//! Reads the pictures under review, and cuts out what a comment points at.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use image::metadata::Orientation::{self, NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use shared::limits;
use shared::mark::Region;

use super::blobs::{SVG, check_picture};

/// A pin's crop has this many pixels each way, or an eighth of a larger picture's shorter side.
const AROUND_PIN: u32 = 320;
const MOST_BYTES_A_PIXEL: u64 = 8;

/// A file that is still being written would show as a blank. The error says what is wrong with the file.
pub fn check(path: &Path) -> Result<(), String> {
    if check_picture(path)? == SVG {
        return Ok(());
    }
    let damaged = |error| format!("is damaged ({error}); save it again");
    let (width, height) = dimensions(path).map_err(damaged)?;
    if u64::from(width) * u64::from(height) > limits::PICTURE_PIXELS {
        let most = limits::PICTURE_PIXELS / 1_000_000;
        return Err(format!("has {width} by {height} pixels, and {most} million are the most; give a smaller one"));
    }
    open(path).map(drop).map_err(damaged)
}

/// Of the picture as the page shows it.
pub fn dimensions(path: &Path) -> ImageResult<(u32, u32)> {
    let (decoder, orientation) = decoder(path)?;
    let (width, height) = decoder.dimensions();
    let lies_on_its_side = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    Ok(if lies_on_its_side { (height, width) } else { (width, height) })
}

pub fn open(path: &Path) -> ImageResult<DynamicImage> {
    let (decoder, orientation) = decoder(path)?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// With what turns it as the page does: a JPEG, and no other, stands upright.
fn decoder(path: &Path) -> ImageResult<(impl ImageDecoder + use<>, Orientation)> {
    let mut reader = ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?;
    let mut room = Limits::default();
    room.max_alloc = Some(limits::PICTURE_PIXELS * MOST_BYTES_A_PIXEL);
    reader.limits(room);
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation().ok().filter(|_| is_jpeg).unwrap_or(NoTransforms);
    Ok((decoder, orientation))
}

/// A PNG of a box's very pixels, or of those around a pin.
pub fn crop(picture: &DynamicImage, region: Region) -> ImageResult<Vec<u8>> {
    let part = match region.size() {
        Some((width, height)) => picture.crop_imm(region.x, region.y, width, height),
        None => {
            let side = AROUND_PIN.max(picture.width().min(picture.height()) / 8);
            let start = |middle: u32, whole: u32| middle.saturating_sub(side / 2).min(whole.saturating_sub(side));
            picture.crop_imm(start(region.x, picture.width()), start(region.y, picture.height()), side, side)
        }
    };
    encode(&part, ImageFormat::Png)
}

pub fn encode(picture: &DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format)?;
    Ok(file.into_inner())
}
