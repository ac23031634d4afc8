use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shared::node::{Axis, AxisScale, Chart, ChartData, ChartType, Dataset, Plotted};
use shared::real::Real;

use super::scale::Scale;
use super::{
    Align, FONT_SIZE, Hover, Ink, Label, Plot, Point, Reading, Scene, Shape, Size, figure, readings, short_names,
};

const HEIGHT: f64 = 260.0;

fn measure(text: &str) -> f64 {
    text.chars().map(|letter| if letter.is_ascii() { 7.0 } else { 12.0 }).sum()
}

fn chart(chart_type: ChartType, labels: Vec<String>, datasets: &[Vec<Option<f64>>]) -> Chart {
    let dataset = |values: &Vec<Option<f64>>| Dataset {
        data: values.iter().map(|value| value.map(Real)).collect(),
        ..Dataset::default()
    };
    Chart {
        chart_type,
        data: ChartData { labels, datasets: datasets.iter().map(dataset).collect() },
        ..Chart::default()
    }
}

fn plot_at_width(chart: &Chart, hidden: &[usize], width: f64) -> Plot {
    super::plot(&Scene {
        chart,
        hidden,
        hover: None,
        size: Size { width, height: HEIGHT },
        total_word: "Total",
        measure: &measure,
    })
}

fn plot(chart_type: ChartType, data: &[Option<f64>], hidden: &[usize]) -> Plot {
    let labels = (0..data.len()).map(|index| index.to_string()).collect();
    plot_at_width(&chart(chart_type, labels, &[data.to_vec()]), hidden, 600.0)
}

fn tick_labels(scale: &Scale) -> Vec<String> {
    scale.ticks.iter().map(|tick| scale.label(*tick)).collect()
}

#[test]
fn ticks_are_round_and_short() {
    let labels = |least, most| tick_labels(&Scale::new(least, most, 4));
    assert_eq!(labels(0.0, 1480.0), ["0", "500", "1k", "1.5k"]);
    assert_eq!(labels(-0.25, 0.3), ["-0.4", "-0.2", "0", "0.2", "0.4"]);
    assert_eq!(labels(1000.1, 1000.4), ["1,000.1", "1,000.2", "1,000.3", "1,000.4"]);
    assert_eq!(labels(7.0, 7.0), ["0", "2", "4", "6", "8"]);
    assert_eq!(labels(-1e308, 1e308), ["-1e308", "-5e307", "0", "5e307", "1e308"]);
    assert_eq!([figure(-1234567.5), figure(1000.0001), figure(1e-9)], ["-1,234,567.5", "1,000.0001", "1e-9"]);
}

#[test]
fn a_log_axis_has_powers_of_ten() {
    assert_eq!(tick_labels(&Scale::log(0.03, 4_000.0)), ["0.01", "0.1", "1", "10", "100", "1k", "10k"]);
}

#[test]
fn whole_values_get_whole_ticks() {
    let has_half = |data: &[Option<f64>]| {
        let shapes = plot(ChartType::Bar, data, &[]).shapes;
        shapes.iter().any(|shape| matches!(shape, Shape::Text(label) if label.text == "0.5"))
    };
    assert!(!has_half(&[Some(1.0), Some(2.0)]));
    assert!(has_half(&[Some(1.5), Some(2.0)]));
}

#[test]
fn a_gap_breaks_a_line() {
    let shapes = plot(ChartType::Line, &[Some(1.0), Some(2.0), None, Some(3.0), Some(1.0), Some(2.0)], &[]).shapes;
    let lengths = shapes.iter().filter_map(|shape| match shape {
        Shape::Line { points, ink: Ink::Stroke { .. }, .. } => Some(points.len()),
        _ => None,
    });
    assert_eq!(lengths.collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn bars_are_as_long_as_their_values_and_negative_ones_hang_down() {
    let reach = |shape: &Shape| match shape {
        Shape::Area { points, .. } => Some(points[5].y - points[0].y),
        _ => None,
    };
    let shapes = plot(ChartType::Bar, &[Some(100.0), Some(-50.0)], &[]).shapes;
    let reaches: Vec<f64> = shapes.iter().filter_map(reach).collect();
    assert!(reaches[0] < 0.0 && (reaches[0] + 2.0 * reaches[1]).abs() < 4.0, "{reaches:?}");
}

#[test]
fn a_brush_takes_whole_bands() {
    let targets = plot(ChartType::Bar, &[Some(1.0); 4], &[]).targets;
    let region = targets.grid().unwrap().brush(Point::new(400.0, 50.0), Point::new(200.0, 90.0), false).unwrap();
    assert_eq!(region.positions.map(f64::round), [1.0, 2.0]);
}

#[test]
fn the_pointer_finds_its_slice_and_a_hidden_one_gives_way() {
    let data = [Some(1.0), Some(3.0)];
    let slice = |point| Some(Hover { point, dataset: Some(0) });
    assert_eq!(plot(ChartType::Pie, &data, &[]).targets.at(Point::new(340.0, 90.0)), slice(0));
    assert_eq!(plot(ChartType::Pie, &data, &[]).targets.at(Point::new(260.0, 90.0)), slice(1));
    assert_eq!(plot(ChartType::Pie, &data, &[0]).targets.at(Point::new(340.0, 90.0)), slice(1));
    assert_eq!(plot(ChartType::Doughnut, &data, &[]).targets.at(Point::new(300.0, 130.0)), None);
}

fn along(positions: &[f64], joined: bool, chart: Chart) -> Chart {
    let span = Some([positions[0], positions[positions.len() - 1]]);
    Chart { plotted: Some(Plotted { positions: positions.to_vec(), span, joined, ..Plotted::default() }), ..chart }
}

fn texts(plot: &Plot) -> Vec<&str> {
    plot.shapes
        .iter()
        .filter_map(|shape| if let Shape::Text(label) = shape { Some(&*label.text) } else { None })
        .collect()
}

#[test]
fn years_are_ticked_as_years() {
    let years =
        along(&[2023.0, 2024.0, 2025.0], false, chart(ChartType::Line, vec![String::new(); 3], &[vec![Some(0.0); 3]]));
    assert_eq!(texts(&plot_at_width(&years, &[], 700.0)), ["2023", "2024", "2025", "0", "1"]);
}

#[test]
fn a_missing_value_adds_nothing_to_a_stacked_area() {
    let datasets = [vec![Some(4.0), None, Some(4.0)], vec![Some(1.0); 3]];
    let stack = Chart { stacked: true, ..chart(ChartType::Area, vec![String::new(); 3], &datasets) };
    let shapes = plot_at_width(&stack, &[], 600.0).shapes;
    let areas: Vec<_> = shapes.iter().filter(|shape| matches!(shape, Shape::Area { .. })).map(corners_of).collect();
    assert_eq!((areas.len(), areas[0][1], areas[1][4]), (2, areas[0][4], areas[0][4]));
}

#[test]
fn a_tooltip_has_every_series_that_shows() {
    let datasets = [vec![Some(1.0), None, None, Some(2.0)], vec![None, Some(3.0), Some(4.0), None], vec![Some(5.0)]];
    let apart = along(&[0.0, 1.0, 8.0, 9.0], true, chart(ChartType::Line, vec![String::new(); 4], &datasets));
    let found = readings(&apart, &[2], Hover { point: 2, dataset: None });
    assert_eq!(found, [Reading { dataset: 0, point: 3 }, Reading { dataset: 1, point: 2 }]);
}

#[test]
fn long_labels_that_differ_only_in_their_middles_never_read_the_same() {
    use ChartType::{Bar, Line, Radar};
    for count in [3, 12, 30, 60] {
        let english = |index| format!("checkout-service-production-cluster-{index}-europe-west-request-latency");
        let chinese = |index| format!("华东地区线下门店季度销售第{index}组的平均客单价与退货率统计");
        for labels in [(0..count).map(english).collect::<Vec<_>>(), (0..count).map(chinese).collect()] {
            let mut names = short_names(&labels, 28);
            names.dedup();
            assert!(names.len() == count && names.iter().all(|name| name.chars().count() <= 28), "{names:?}");
            for ((chart_type, horizontal), width) in [(Bar, false), (Bar, true), (Line, false), (Radar, false)]
                .into_iter()
                .flat_map(|kind| [(kind, 340.0), (kind, 700.0)])
            {
                let chart = Chart { horizontal, ..chart(chart_type, labels.clone(), &[vec![Some(1.0); count]]) };
                let plot = plot_at_width(&chart, &[], width);
                let mut numbered: Vec<&str> = texts(&plot)
                    .into_iter()
                    .filter(|text| text.parse::<f64>().is_err() && text.contains(char::is_numeric))
                    .collect();
                let shown = numbered.len();
                numbered.sort_unstable();
                numbered.dedup();
                assert!(shown > 1 && numbered.len() == shown, "{chart_type:?} at {width}: {:?}", texts(&plot));
            }
        }
    }
}

fn any_value() -> impl Strategy<Value = f64> {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let edges = prop::sample::select(vec![f64::MAX, f64::MIN, 1.0, 1.0 + f64::EPSILON, -1.0, 1e15, 1e15 + 1.0]);
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, -1000.0..1000.0, edges]
}

fn any_chart_type() -> impl Strategy<Value = ChartType> {
    use ChartType::{Area, Bar, Doughnut, Histogram, Line, Pie, Radar, Scatter};
    prop::sample::select(vec![Line, Bar, Pie, Doughnut, Radar, Area, Scatter, Histogram])
}

fn repeated<T: Clone>(items: Vec<T>, count: usize) -> Vec<T> {
    items.into_iter().cycle().take(count).collect()
}

prop_compose! {
    fn any_chart()(
        chart_type in any_chart_type(),
        [stacked, horizontal, log, titled, continuous] in any::<[bool; 5]>(),
        words in prop::collection::vec("[a-z /]{0,30}|[一-龥]{1,14}", 1..6),
        count in prop_oneof![9 => 0..40_usize, 1 => 990..1000_usize],
        values in prop::collection::vec(prop::collection::vec(prop::option::weighted(0.9, any_value()), 1..8), 0..4),
    ) -> Chart {
        let labels = repeated(words, count);
        let title = labels.first().filter(|_| titled).cloned();
        let datasets: Vec<_> = values.into_iter().map(|data| repeated(data, count)).collect();
        let plotted = Plotted {
            positions: (0..count).map(|point| point as f64 * 1e3).collect(),
            span: Some([-1e3, count as f64 * 1e3]),
            ..Plotted::default()
        };
        let has_bars = matches!(chart_type, ChartType::Bar | ChartType::Histogram);
        Chart {
            stacked,
            horizontal: horizontal && chart_type == ChartType::Bar,
            x_axis: Axis { title: title.clone(), ..Axis::default() },
            y_axis: Axis { title, unit: None, scale: log.then_some(AxisScale::Log) },
            plotted: (continuous && !has_bars).then_some(plotted),
            ..chart(chart_type, labels, &datasets)
        }
    }
}

/// Where a text starts and ends.
fn ends_of(label: &Label) -> [Point; 2] {
    let length = measure(&label.text) * label.size / FONT_SIZE;
    let before = match label.align {
        Align::Start => 0.0,
        Align::Middle => length / 2.0,
        Align::End => length,
    };
    let (sin, cos) = label.angle.sin_cos();
    let start = Point::new(label.at.x - before * cos, label.at.y - before * sin);
    [start, Point::new(start.x + length * cos, start.y + length * sin)]
}

fn corners_of(shape: &Shape) -> Vec<Point> {
    match shape {
        Shape::Line { points, .. } | Shape::Area { points, .. } => points.clone(),
        Shape::Dot { at, .. } => vec![*at],
        Shape::Text(label) => ends_of(label).to_vec(),
    }
}

/// For level labels only.
fn overlap(one: &Label, other: &Label) -> bool {
    let [start, end] = ends_of(one);
    let [other_start, other_end] = ends_of(other);
    start.x < other_end.x && other_start.x < end.x && (start.y - other_start.y).abs() < FONT_SIZE
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        cases: 600,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_two_values_give_a_sound_axis(one in any_value(), other in any_value()) {
        let least = one.min(other);
        let most = one.max(other);
        let scale = Scale::new(least, most, 4);
        prop_assert!((2..=9).contains(&scale.ticks.len()), "{:?}", scale);
        let fractions: Vec<f64> = scale.ticks.iter().map(|tick| scale.fraction(*tick)).collect();
        prop_assert!(fractions.is_sorted_by(|fraction, next| fraction < next), "{:?}", scale);
        prop_assert!(scale.fraction(least) <= scale.fraction(most));
        let labels = tick_labels(&scale);
        prop_assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{:?}", labels);
    }

    #[test]
    fn any_data_stays_on_the_canvas_with_no_label_over_another(chart in any_chart(), width in 200.0..900.0) {
        let plot = plot_at_width(&chart, &[2], width);
        let is_inside = |Point { x, y }| (-0.01..=width + 0.01).contains(&x) && (0.0..=HEIGHT).contains(&y);
        let mut level_labels: Vec<&Label> = Vec::new();
        for shape in &plot.shapes {
            prop_assert!(corners_of(shape).into_iter().all(is_inside), "{:?}", shape);
            if let Shape::Text(label) = shape
                && label.angle == 0.0
                && label.ink == Ink::Label
                && !label.text.is_empty()
            {
                prop_assert!(!level_labels.iter().any(|earlier| overlap(earlier, label)), "{:?}", shape);
                level_labels.push(label);
            }
        }
        let hover = plot.targets.at(Point::new(width / 2.0 + 9.0, 50.0));
        prop_assert!(hover.is_none_or(|hover| hover.point < chart.data.labels.len()));
    }
}
