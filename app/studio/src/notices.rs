//! The notices on show.

/// Seconds that one stays.
const LIFE: f32 = 12.0;
const MOST: usize = 4;

/// Each with its age, oldest first.
#[derive(Default)]
pub(crate) struct Notices(Vec<(String, f32)>);

impl Notices {
    pub fn add(&mut self, text: &str) {
        self.remove(text);
        self.0.push((text.into(), 0.0));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub fn remove(&mut self, text: &str) {
        self.0.retain(|(shown, _)| shown != text);
    }

    pub fn update(&mut self, dt: f32) {
        self.0.iter_mut().for_each(|(_, age)| *age += dt);
        self.0.retain(|&(_, age)| age < LIFE);
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|(text, _)| text.clone()).collect()
    }
}
