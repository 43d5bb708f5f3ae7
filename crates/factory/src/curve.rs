//! A recipe's value that depends on something: the key, a frequency or a harmonic's number.

use serde::Deserialize;

/// A number, or `[x, value]` points joined by straight lines and level beyond both ends.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Curve(Vec<[f64; 2]>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of [x, value] points")]
enum Written {
    Constant(f64),
    Points(Vec<[f64; 2]>),
}

impl TryFrom<Written> for Curve {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        match written {
            Written::Constant(value) => Ok(value.into()),
            Written::Points(points) if points.is_empty() => Err("a curve needs a point"),
            Written::Points(points) if points.is_sorted_by(|a, b| a[0] < b[0]) => Ok(Self(points)),
            Written::Points(_) => Err("a curve's points must run from left to right"),
        }
    }
}

impl From<f64> for Curve {
    fn from(value: f64) -> Self {
        Self(vec![[1.0, value]])
    }
}

impl Default for Curve {
    fn default() -> Self {
        0.0.into()
    }
}

impl Curve {
    pub fn at(&self, x: f64) -> f64 {
        self.along(x, |x| x)
    }

    /// Joins the points on an axis of octaves.
    pub fn at_hz(&self, hz: f64) -> f64 {
        self.along(hz, f64::ln)
    }

    fn along(&self, x: f64, axis: fn(f64) -> f64) -> f64 {
        let next = self.0.partition_point(|point| point[0] <= x);
        let [x0, y0] = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&[x1, y1]) if next > 0 => {
                y0 + (y1 - y0) * (axis(x) - axis(x0)) / (axis(x1) - axis(x0))
            }
            _ => y0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Curve, toml::de::Error> {
        Curve::deserialize(toml::de::ValueDeserializer::parse(text).unwrap())
    }

    #[test]
    fn joins_its_points_and_is_level_beyond_them() {
        let curve = parse("[[100, 0], [400, -12]]").unwrap();
        assert_eq!([10.0, 250.0, 900.0].map(|x| curve.at(x)), [0.0, -6.0, -12.0]);
        assert!((curve.at_hz(200.0) + 6.0).abs() < 1e-9);
        assert_eq!(parse("3").unwrap().at(60.0), 3.0);
    }

    #[test]
    fn refuses_no_points_and_points_out_of_order() {
        assert!(parse("[]").is_err());
        assert!(parse("[[2, 0], [1, 0]]").is_err());
    }
}
