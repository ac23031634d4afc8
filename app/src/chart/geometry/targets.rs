//! What the pointer finds where.

use std::f64::consts::TAU;
use std::ops::Range;

use super::grid::Grid;
use super::scene::Hover;
use super::shape::{Point, Shape};

/// How many pixels the pointer may be from a scatter's dot.
const DOT_REACH: f64 = 16.0;
/// How many pixels the pointer may be outside a radar's rim.
const SPOKE_REACH: f64 = 24.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub shapes: Vec<Shape>,
    pub targets: Targets,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Targets {
    #[default]
    None,
    /// Only a scatter has dots.
    Grid {
        grid: Grid,
        dots: Vec<Dot>,
    },
    Spokes {
        centre: Point,
        radius: f64,
        count: usize,
    },
    Slices {
        centre: Point,
        slices: Vec<Slice>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub dataset: usize,
    pub point: usize,
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub dataset: usize,
    pub point: usize,
    pub angles: Range<f64>,
    pub radii: Range<f64>,
}

impl Targets {
    pub fn grid(&self) -> Option<&Grid> {
        if let Self::Grid { grid, .. } = self { Some(grid) } else { None }
    }

    pub fn at(&self, pointer: Point) -> Option<Hover> {
        match self {
            Self::None => None,
            Self::Grid { grid, dots } if dots.is_empty() => {
                Some(Hover { point: grid.nearest(pointer)?, dataset: None })
            }
            Self::Grid { dots, .. } => {
                let distance = |dot: &Dot| dot.at.distance_to(pointer);
                let near = dots.iter().filter(|dot| distance(dot) <= DOT_REACH);
                let nearest = near.min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
                Some(Hover { point: nearest.point, dataset: Some(nearest.dataset) })
            }
            Self::Spokes { centre, radius, count } => {
                let point = (centre.angle_to(pointer) / TAU * *count as f64).round() as usize % count;
                (centre.distance_to(pointer) <= radius + SPOKE_REACH).then_some(Hover { point, dataset: None })
            }
            Self::Slices { centre, slices } => {
                let distance = centre.distance_to(pointer);
                let angle = centre.angle_to(pointer);
                let slice =
                    slices.iter().find(|slice| slice.radii.contains(&distance) && slice.angles.contains(&angle))?;
                Some(Hover { point: slice.point, dataset: Some(slice.dataset) })
            }
        }
    }
}
