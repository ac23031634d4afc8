//! Linux has no one way to play a sound, and no sound that every desktop has. So this makes one, and tries each player.

use std::f32::consts::TAU;
use std::io::{self, Cursor};
use std::process::{Command, Stdio};

use hound::{SampleFormat, WavSpec, WavWriter};

const PLAYERS: [&str; 3] = ["pw-play", "paplay", "aplay"];
const RATE: u32 = 22_050;
/// Each note's start in seconds, and its pitch.
const NOTES: [(f32, f32); 2] = [(0.0, 659.3), (0.11, 880.0)];
const SECONDS: f32 = 0.45;

/// With no player, it rings the system's bell.
pub fn chime() {
    std::thread::spawn(|| {
        if !play().unwrap_or(false) {
            gtk::glib::idle_add_once(|| _ = gtk::gdk::Display::default().inspect(gtk::gdk::Display::beep));
        }
    });
}

fn play() -> io::Result<bool> {
    let file = tempfile::Builder::new().suffix(".wav").tempfile()?;
    std::fs::write(&file, wav().map_err(io::Error::other)?)?;
    Ok(PLAYERS.into_iter().any(|player| {
        let mut command = Command::new(player);
        command.arg(file.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    }))
}

fn wav() -> hound::Result<Vec<u8>> {
    let spec = WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec)?;
    for sample in 0..(SECONDS * RATE as f32) as u32 {
        let note = |(start, pitch): (f32, f32)| {
            let age = (sample as f32 / RATE as f32 - start).max(0.0);
            // It swells for 5 ms, so that it does not click, and then dies away.
            (age * 200.0).min(1.0) * (-age * 16.0).exp() * (age * pitch * TAU).sin()
        };
        writer.write_sample((NOTES.map(note).iter().sum::<f32>() * 6_000.0) as i16)?;
    }
    writer.finalize()?;
    Ok(bytes.into_inner())
}
