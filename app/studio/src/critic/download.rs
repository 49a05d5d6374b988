//! The offer of SigLIP, and its download on a thread of its own.

use crate::Event;
use moodroom_ml::{Error, Models, Progress, Stored};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

/// Where things stand with SigLIP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Siglip {
    /// There is nothing to offer: the studio is offline, or another model was chosen.
    NotOffered,
    /// It would be downloaded on a yes.
    Offered {
        /// How much is left to fetch.
        megabytes: u64,
    },
    /// It is on its way.
    Downloading {
        /// How much has come.
        percent: u8,
    },
    /// It is on the disk.
    Here,
}

enum News {
    Progress(Progress),
    Ended(Result<(), Error>, Stored),
}

pub(super) struct SiglipDownload {
    models: Models,
    /// `None` until the disk has been looked at.
    stored: Option<Stored>,
    /// Whether the yes was given beforehand.
    is_agreed: bool,
    /// Dropping it stops the download.
    news: Option<Receiver<News>>,
}

impl SiglipDownload {
    pub fn new(models: Models, is_agreed: bool) -> Self {
        Self { models, stored: None, is_agreed, news: None }
    }

    pub fn state(&self) -> Siglip {
        let done = match self.stored {
            Some(Stored::Whole) => return Siglip::Here,
            Some(Stored::Part(done)) => done,
            Some(Stored::Damaged) => 0,
            None => return Siglip::NotOffered,
        };
        match self.news {
            Some(_) => Siglip::Downloading { percent: (100 * done / Models::SIGLIP_BYTES) as u8 },
            None if moodroom_net::is_offline() => Siglip::NotOffered,
            None => Siglip::Offered { megabytes: Models::SIGLIP_BYTES.saturating_sub(done).div_ceil(1_000_000) },
        }
    }

    pub fn found(&mut self, stored: Stored, events: &mut Vec<Event>) {
        self.stored = Some(stored);
        if stored == Stored::Damaged {
            let file = self.models.siglip_path().display().to_string();
            let text = format!("SigLIP's {file} is damaged; the built-in model reads until it is downloaded again");
            events.push(Event::notice(text));
        }
        if self.is_agreed && stored != Stored::Whole {
            self.spawn();
        }
    }

    pub fn start(&mut self) {
        if matches!(self.state(), Siglip::Offered { .. }) {
            self.spawn();
        }
    }

    pub fn stop(&mut self) {
        self.news = None;
    }

    /// Takes in the news, and says once that SigLIP has come.
    pub fn has_finished(&mut self, events: &mut Vec<Event>) -> bool {
        let Some(news) = self.news.as_ref().and_then(|news| news.try_iter().last()) else { return false };
        match news {
            News::Progress(progress) => self.stored = Some(Stored::Part(progress.done)),
            News::Ended(outcome, stored) => {
                (self.stored, self.news) = (Some(stored), None);
                events.push(match &outcome {
                    Ok(()) => Event::notice("SigLIP is here, and reads your paintings from now on"),
                    Err(problem) => Event::notice(format!("{problem}. The built-in model carries on")),
                });
                return outcome.is_ok();
            }
        }
        false
    }

    fn spawn(&mut self) {
        let ((reports, news), models) = (mpsc::channel(), self.models.clone());
        self.news = Some(news);
        std::thread::spawn(move || {
            let outcome = models.download_siglip(|progress| match reports.send(News::Progress(progress)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            });
            _ = reports.send(News::Ended(outcome, models.siglip()));
        });
    }
}
