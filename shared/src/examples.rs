//! The example requests, for `demo`, the gallery and the tests.

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        /// Each example's name and JSON.
        pub const EXAMPLES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../examples/", $name, ".json")))),*];
    };
}

examples![
    "confirm",
    "confirm-many",
    "wait",
    "form",
    "approval",
    "approval-hidden",
    "progress",
    "progress-failed",
    "notification",
    "chart-line",
    "chart-bar",
    "chart-pie",
    "chart-doughnut",
    "chart-radar",
    "chart-area",
    "chart-scatter",
    "chart-histogram",
    "chart-horizontal",
    "rows",
    "report",
    "nodes",
    "inputs",
    "form-rich",
    "diff",
    "plan",
    "review",
];

#[cfg(test)]
#[cfg(feature = "host")]
mod tests {
    #[test]
    fn every_example_is_valid_as_it_stands() {
        for (name, json) in super::EXAMPLES {
            assert_eq!(crate::intake::request(json.as_bytes()).map(|intake| intake.warnings), Ok(vec![]), "{name}");
        }
    }
}
