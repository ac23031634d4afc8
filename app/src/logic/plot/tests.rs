use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use shared::node::Chart;

use super::scale::{Scale, figure};
use super::{Align, FONT, Hover, Ink, Plot, Scene, Shape};

fn measure(text: &str) -> f64 {
    text.chars().map(|letter| if letter.is_ascii() { 7.0 } else { 12.0 }).sum()
}

fn chart(kind: &str, labels: &[String], datasets: &[Vec<Option<f64>>]) -> Chart {
    let datasets: Vec<_> = datasets.iter().map(|data| json!({"data": data})).collect();
    serde_json::from_value(json!({"chartType": kind, "data": {"labels": labels, "datasets": datasets}})).unwrap()
}

fn plot(kind: &str, data: &[Option<f64>], hidden: &[usize]) -> Plot {
    let labels: Vec<String> = (0..data.len()).map(|index| index.to_string()).collect();
    Scene {
        chart: &chart(kind, &labels, &[data.to_vec()]),
        hidden,
        hover: None,
        size: (600.0, 260.0),
        measure: &measure,
    }
    .plot()
}

fn labels(least: f64, most: f64) -> Vec<String> {
    let scale = Scale::new(least, most, 4);
    scale.ticks.iter().map(|tick| scale.label(*tick)).collect()
}

#[test]
fn ticks_are_round_and_short() {
    assert_eq!(labels(0.0, 1480.0), ["0", "500", "1k", "1.5k"]);
    assert_eq!(labels(-0.25, 0.3), ["-0.4", "-0.2", "0", "0.2", "0.4"]);
    assert_eq!(labels(1000.1, 1000.4), ["1,000.1", "1,000.2", "1,000.3", "1,000.4"]);
    assert_eq!(labels(7.0, 7.0), ["0", "2", "4", "6", "8"]);
    assert_eq!(labels(-1e308, 1e308), ["-1e308", "-5e307", "0", "5e307", "1e308"]);
    assert_eq!([figure(-1234567.5), figure(0.1 + 0.2)], ["-1,234,567.5", "0.3"]);
}

#[test]
fn whole_values_get_whole_ticks() {
    let has_half = |data: &[Option<f64>]| {
        plot("bar", data, &[]).shapes.iter().any(|shape| matches!(shape, Shape::Text { text, .. } if text == "0.5"))
    };
    assert_eq!([has_half(&[Some(1.0), Some(2.0)]), has_half(&[Some(1.5), Some(2.0)])], [false, true]);
}

#[test]
fn a_gap_breaks_a_line() {
    let shapes = plot("line", &[Some(1.0), Some(2.0), None, Some(3.0), Some(1.0), Some(2.0)], &[]).shapes;
    let lengths = shapes.iter().filter_map(|shape| match shape {
        Shape::Line { points, ink: Ink::Stroke { .. }, .. } => Some(points.len()),
        _ => None,
    });
    assert_eq!(lengths.collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn bars_are_as_long_as_their_values_and_negative_ones_hang_down() {
    let reach = |shape: &Shape| match shape {
        Shape::Area { points, .. } => Some(points[5].1 - points[0].1),
        _ => None,
    };
    let reaches: Vec<f64> = plot("bar", &[Some(100.0), Some(-50.0)], &[]).shapes.iter().filter_map(reach).collect();
    assert!(reaches[0] < 0.0 && (reaches[0] + 2.0 * reaches[1]).abs() < 4.0, "{reaches:?}");
}

#[test]
fn a_brush_takes_whole_bands_and_a_log_axis_has_powers_of_ten() {
    let super::Targets::Grid(grid, _) = plot("bar", &[Some(1.0); 4], &[]).targets else { panic!("no grid") };
    assert_eq!(grid.brush((400.0, 50.0), (200.0, 90.0), false).unwrap()[0].map(f64::round), [1.0, 2.0]);
    let scale = Scale::log(0.03, 4_000.0);
    assert_eq!(
        scale.ticks.iter().map(|tick| scale.label(*tick)).collect::<Vec<_>>(),
        ["0.01", "0.1", "1", "10", "100", "1k", "10k"]
    );
}

#[test]
fn the_pointer_finds_its_slice_and_a_hidden_one_gives_way() {
    let data = [Some(1.0), Some(3.0)];
    let slice = |point| Some(Hover { point, dataset: Some(0) });
    assert_eq!(plot("pie", &data, &[]).targets.at((340.0, 90.0)), slice(0));
    assert_eq!(plot("pie", &data, &[]).targets.at((260.0, 90.0)), slice(1));
    assert_eq!(plot("pie", &data, &[0]).targets.at((340.0, 90.0)), slice(1));
    assert_eq!(plot("doughnut", &data, &[]).targets.at((300.0, 130.0)), None);
}

fn any_value() -> impl Strategy<Value = f64> {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let edges = prop::sample::select(vec![f64::MAX, f64::MIN, 1.0, 1.0 + f64::EPSILON, -1.0, 1e15, 1e15 + 1.0]);
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, -1000.0..1000.0, edges]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, cases: 600, ..ProptestConfig::default() })]

    #[test]
    fn any_two_values_give_a_sound_axis(a in any_value(), b in any_value()) {
        let (least, most) = (a.min(b), a.max(b));
        let scale = Scale::new(least, most, 4);
        prop_assert!((2..=9).contains(&scale.ticks.len()), "{:?}", scale);
        let fractions: Vec<f64> = scale.ticks.iter().map(|tick| scale.fraction(*tick)).collect();
        prop_assert!(fractions.is_sorted_by(|a, b| a < b), "{:?}", scale);
        prop_assert!(scale.fraction(least) <= scale.fraction(most));
        let labels = labels(least, most);
        prop_assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{:?}", labels);
    }

    #[test]
    fn any_data_stays_on_the_canvas_with_no_label_over_another(
        kind in prop::sample::select(vec!["line", "bar", "pie", "doughnut", "radar", "area", "scatter", "histogram"]),
        options in any::<[bool; 5]>(),
        words in prop::collection::vec("[a-z /]{0,30}|[一-龥]{1,14}", 1..6),
        count in prop_oneof![9 => 0..40_usize, 1 => 990..1000_usize],
        values in prop::collection::vec(prop::collection::vec(prop::option::weighted(0.9, any_value()), 1..8), 0..4),
        width in 200.0..900.0,
    ) {
        let labels: Vec<String> = words.into_iter().cycle().take(count).collect();
        let datasets: Vec<Vec<_>> = values.into_iter().map(|data| data.into_iter().cycle().take(count).collect()).collect();
        let mut chart = chart(kind, &labels, &datasets);
        (chart.stacked, chart.horizontal) = (options[0], options[1] && kind == "bar");
        chart.y_axis = serde_json::from_value(json!({"scale": options[2].then_some("log"), "title": labels.first().filter(|_| options[3])})).unwrap();
        chart.x_axis.title.clone_from(&chart.y_axis.title);
        let positions = (0..count).map(|point| point as f64 * 1e3).collect();
        let continuous = options[4] && kind != "bar" && kind != "histogram";
        chart.plotted = continuous.then(|| shared::node::Plotted { positions, span: Some([-1e3, count as f64 * 1e3]), ..Default::default() });
        let plot = Scene { chart: &chart, hidden: &[2], hover: None, size: (width, 260.0), measure: &measure }.plot();
        let inside = |(x, y): (f64, f64)| (-0.01..=width + 0.01).contains(&x) && (0.0..=260.0).contains(&y);
        let mut boxes: Vec<(f64, f64, f64)> = Vec::new();
        for shape in &plot.shapes {
            match shape {
                Shape::Line { points, .. } | Shape::Area { points, .. } => prop_assert!(points.iter().copied().all(inside), "{:?}", shape),
                Shape::Dot { at, .. } => prop_assert!(inside(*at)),
                Shape::Text { at, text, align, angle, size, ink } => {
                    let length = measure(text) * size / FONT;
                    let before = match align { Align::Start => 0.0, Align::Middle => length / 2.0, Align::End => length };
                    let start = (at.0 - before * angle.cos(), at.1 - before * angle.sin());
                    prop_assert!(inside(start) && inside((start.0 + length * angle.cos(), start.1 + length * angle.sin())), "{:?}", shape);
                    if *angle == 0.0 && *ink == Ink::Label && length > 0.0 {
                        let clear = |(left, right, y): &(f64, f64, f64)| start.0 >= *right || start.0 + length <= *left || (at.1 - y).abs() >= FONT;
                        prop_assert!(boxes.iter().all(clear), "{:?}", shape);
                        boxes.push((start.0, start.0 + length, at.1));
                    }
                }
            }
        }
        prop_assert!(plot.targets.at((width / 2.0 + 9.0, 50.0)).is_none_or(|hover| hover.point < count));
    }
}
