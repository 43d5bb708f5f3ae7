//! Icons as strokes on a grid of 12 by 12, so that they are sharp at any scale and need no font.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Left,
    Right,
    Up,
    Down,
    Plus,
    Close,
    Check,
    Copy,
    Bin,
    Undo,
    Redo,
    Play,
    Stop,
    Folder,
    File,
    Clock,
    Disc,
    Bank,
    Wave,
    Note,
    Search,
    Warning,
    Menu,
}

type Path = &'static [(f32, f32)];

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let at = |&(x, y): &(f32, f32)| centre.round() + vec2(x - 6.0, y - 6.0);
        let stroke = Stroke::new(1.3, colour);
        for path in self.paths() {
            let mut points: Vec<Pos2> = path.iter().map(at).collect();
            painter.add(if matches!(self, Self::Play | Self::Stop) {
                Shape::convex_polygon(points, colour, Stroke::NONE)
            } else if path.first() == path.last() {
                points.pop();
                Shape::closed_line(points, stroke)
            } else {
                Shape::line(points, stroke)
            });
        }
        for &(x, y, radius) in self.circles() {
            painter.circle_stroke(at(&(x, y)), radius, stroke);
        }
    }

    #[rustfmt::skip]
    fn paths(self) -> &'static [Path] {
        match self {
            Self::Left => &[&[(7.5, 2.5), (4.0, 6.0), (7.5, 9.5)]],
            Self::Right => &[&[(4.5, 2.5), (8.0, 6.0), (4.5, 9.5)]],
            Self::Up => &[&[(2.0, 5.5), (6.0, 1.5), (10.0, 5.5)], &[(6.0, 1.5), (6.0, 11.0)]],
            Self::Down => &[&[(2.5, 4.5), (6.0, 8.0), (9.5, 4.5)]],
            Self::Plus => &[&[(6.0, 1.5), (6.0, 10.5)], &[(1.5, 6.0), (10.5, 6.0)]],
            Self::Close => &[&[(2.5, 2.5), (9.5, 9.5)], &[(9.5, 2.5), (2.5, 9.5)]],
            Self::Check => &[&[(2.0, 6.5), (4.8, 9.2), (10.0, 3.0)]],
            Self::Copy => &[&[(4.5, 4.5), (11.5, 4.5), (11.5, 11.5), (4.5, 11.5), (4.5, 4.5)], &[(1.5, 8.5), (1.5, 1.5), (8.5, 1.5)]],
            Self::Bin => &[&[(1.0, 2.5), (11.0, 2.5)], &[(2.5, 2.5), (3.0, 11.5), (9.0, 11.5), (9.5, 2.5)], &[(4.0, 0.5), (8.0, 0.5)], &[(6.0, 5.0), (6.0, 9.0)]],
            Self::Undo => &[&[(4.0, 1.0), (1.0, 4.0), (4.0, 7.0)], &[(1.0, 4.0), (7.5, 4.0), (10.0, 5.0), (11.0, 7.2), (10.0, 9.5), (7.5, 10.5), (4.5, 10.5)]],
            Self::Redo => &[&[(8.0, 1.0), (11.0, 4.0), (8.0, 7.0)], &[(11.0, 4.0), (4.5, 4.0), (2.0, 5.0), (1.0, 7.2), (2.0, 9.5), (4.5, 10.5), (7.5, 10.5)]],
            Self::Play => &[&[(3.0, 1.5), (10.5, 6.0), (3.0, 10.5)]],
            Self::Stop => &[&[(2.0, 2.0), (10.0, 2.0), (10.0, 10.0), (2.0, 10.0)]],
            Self::Folder => &[&[(0.5, 1.5), (4.5, 1.5), (6.0, 3.5), (11.5, 3.5), (11.5, 10.5), (0.5, 10.5), (0.5, 1.5)]],
            Self::File => &[&[(2.5, 0.5), (7.0, 0.5), (10.5, 4.0), (10.5, 11.5), (2.5, 11.5), (2.5, 0.5)]],
            Self::Clock => &[&[(6.0, 3.0), (6.0, 6.3), (8.3, 7.5)]],
            Self::Disc => &[],
            Self::Bank => &[&[(0.5, 3.5), (6.0, 1.0), (11.5, 3.5), (6.0, 6.0), (0.5, 3.5)], &[(0.5, 6.3), (6.0, 8.8), (11.5, 6.3)], &[(0.5, 9.0), (6.0, 11.5), (11.5, 9.0)]],
            Self::Wave => &[&[(1.5, 4.5), (1.5, 7.5)], &[(4.5, 1.0), (4.5, 11.0)], &[(7.5, 3.0), (7.5, 9.0)], &[(10.5, 4.5), (10.5, 7.5)]],
            Self::Note => &[&[(6.2, 9.3), (6.2, 1.0), (10.5, 3.5)]],
            Self::Search => &[&[(7.8, 7.8), (11.3, 11.3)]],
            Self::Warning => &[&[(6.0, 0.5), (12.0, 11.5), (0.0, 11.5), (6.0, 0.5)], &[(6.0, 4.3), (6.0, 7.8)], &[(6.0, 8.8), (6.0, 10.0)]],
            Self::Menu => &[&[(1.0, 2.5), (11.0, 2.5)], &[(1.0, 6.5), (11.0, 6.5)], &[(1.0, 10.5), (11.0, 10.5)]],
        }
    }

    fn circles(self) -> &'static [(f32, f32, f32)] {
        match self {
            Self::Clock => &[(6.0, 6.0, 4.8)],
            Self::Disc => &[(6.0, 6.0, 5.0), (6.0, 6.0, 0.8)],
            Self::Note => &[(4.0, 9.3, 1.5)],
            Self::Search => &[(5.0, 5.0, 3.3)],
            _ => &[],
        }
    }
}
