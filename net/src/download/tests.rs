use super::*;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, mpsc};

const SKIPPED: usize = 1000;
const LENGTH: usize = 600_000;

#[derive(Clone, Copy)]
enum Answer {
    Right,
    IgnoringRange,
    /// Hangs up after this many bytes.
    Cut(usize),
    Corrupted,
    CorruptedAndCut(usize),
    Status(u16),
    Redirect,
    LoginPage,
}
use Answer::*;

fn published() -> Vec<u8> {
    (0..SKIPPED + LENGTH).map(|at| (at * at / 7) as u8).collect()
}

/// Gives these answers in turn, and keeps the first byte that each request asked for.
fn serve(answers: &[Answer]) -> (Url, Arc<Mutex<Vec<usize>>>) {
    let (listener, answers) = (TcpListener::bind("127.0.0.1:0").unwrap(), answers.to_vec());
    let url = Url::parse(&format!("http://{}/weights", listener.local_addr().unwrap())).unwrap();
    let (asked, file) = (Arc::new(Mutex::new(Vec::new())), published());
    let log = asked.clone();
    std::thread::spawn(move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let first = head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')).unwrap();
            let first: usize = first.parse().unwrap();
            log.lock().unwrap().push(first);
            let partial = format!("206 Partial\r\ncontent-range: bytes {first}-{}/{}", file.len() - 1, file.len());
            let (status, body) = match answer {
                Right | Cut(_) => (partial, file[first..].to_vec()),
                Corrupted | CorruptedAndCut(_) => (partial, [&[!file[first]], &file[first + 1..]].concat()),
                IgnoringRange => ("200 OK".into(), file.clone()),
                Status(status) => (format!("{status} No"), b"no".to_vec()),
                Redirect => ("302 Found\r\nlocation: /store".into(), Vec::new()),
                LoginPage => ("200 OK".into(), b"<html>Sign in</html>".to_vec()),
            };
            let sent = if let Cut(count) | CorruptedAndCut(count) = answer { count } else { body.len() };
            _ = write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
            _ = stream.write_all(&body[..sent]);
        }
    });
    (url, asked)
}

fn download() -> (Download, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let sha256 = hexadecimal(&Sha256::digest(&published()[SKIPPED..]));
    let path = folder.path().join("models/weights.bin");
    (Download { path, skipped: SKIPPED as u64, length: LENGTH as u64, sha256 }, folder)
}

fn fetch(download: &Download, url: &Url) -> Result<(), DownloadError> {
    download.fetch(url, |_| ControlFlow::Continue(()))
}

fn assert_whole(download: &Download) {
    assert_eq!(download.stored(), Stored::Whole);
    assert!(fs::read(&download.path).unwrap() == published()[SKIPPED..] && !download.beside("part").exists());
}

#[test]
fn the_range_comes_once_with_progress_even_after_a_redirect_or_from_a_server_without_ranges() {
    for answers in [&[Right][..], &[Redirect, Right], &[IgnoringRange]] {
        let ((download, _folder), (url, asked), mut done) = (download(), serve(answers), Vec::new());
        assert_eq!(download.stored(), Stored::Part(0));
        let watch = |progress: Progress| {
            done.push(progress.done);
            ControlFlow::Continue(())
        };
        download.fetch(&url, watch).unwrap();
        assert!(done.is_sorted() && done.len() > 3 && done.last() == Some(&download.length));
        fetch(&download, &url).unwrap();
        assert_eq!(*asked.lock().unwrap(), vec![SKIPPED; answers.len()]);
        assert_whole(&download);
    }
}

#[test]
fn a_cut_is_taken_up_where_it_fell_at_once_or_by_the_next_try() {
    let ((download, _folder), (url, asked)) = (download(), serve(&[Cut(100), Cut(2000), Cut(0), Right]));
    assert!(matches!(fetch(&download, &url), Err(DownloadError::Server(_))));
    assert_eq!(download.stored(), Stored::Part(2100));
    fetch(&download, &url).unwrap();
    assert_eq!(*asked.lock().unwrap(), [1000, 1100, 3100, 3100]);
    assert_whole(&download);
}

#[test]
fn wrong_bytes_and_refusals_leave_no_file_and_the_next_try_mends_them() {
    for (answers, words) in [
        (&[Corrupted, Right][..], "checksum"),
        (&[Status(403), Right], "403"),
        (&[Status(416), Right], "416"),
        (&[LoginPage, Right], "other than the file"),
        (&[CorruptedAndCut(500), Status(503), Right, Right], "503"),
    ] {
        let ((download, _folder), (url, _)) = (download(), serve(answers));
        let message = fetch(&download, &url).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains("127.0.0.1") && !download.path.exists(), "{message}");
        fetch(&download, &url).unwrap();
        assert_whole(&download);
    }
}

#[test]
fn a_file_damaged_on_the_disk_is_noticed_and_replaced() {
    let ((download, _folder), (url, _)) = (download(), serve(&[Right; 4]));
    fetch(&download, &url).unwrap();
    for damage in [vec![0; LENGTH], published()[SKIPPED..5000].to_vec()] {
        fs::write(&download.path, damage).unwrap();
        // As it would be by now, on a file system with a coarse clock.
        File::options().write(true).open(&download.path).unwrap().set_modified(UNIX_EPOCH).unwrap();
        assert_eq!(download.stored(), Stored::Damaged);
        fetch(&download, &url).unwrap();
        assert_whole(&download);
    }
    fs::rename(&download.path, download.beside("part")).unwrap();
    File::options().append(true).open(download.beside("part")).unwrap().write_all(b"more").unwrap();
    fetch(&download, &url).unwrap();
    assert_whole(&download);
}

#[test]
fn stopping_keeps_what_has_come() {
    let ((download, _folder), (url, asked)) = (download(), serve(&[Right, Right]));
    let stop = |progress: Progress| if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(matches!(download.fetch(&url, stop), Err(DownloadError::Stopped)));
    let Stored::Part(kept @ 1..) = download.stored() else { panic!("nothing was kept") };
    fetch(&download, &url).unwrap();
    assert_eq!(*asked.lock().unwrap(), [SKIPPED, SKIPPED + kept as usize]);
}

#[test]
fn a_second_fetch_waits_for_the_first_and_asks_for_nothing() {
    let ((download, _folder), (url, asked)) = (download(), serve(&[Right, Right]));
    let ((has_lock, locked), (is_waiting, waited)) = (mpsc::channel(), mpsc::channel());
    let (download, url) = (&download, &url);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut first = Some((has_lock, waited));
            let hold = |_| {
                if let Some((has_lock, waited)) = first.take() {
                    has_lock.send(()).unwrap();
                    assert_eq!(waited.recv(), Ok(true));
                }
                ControlFlow::Continue(())
            };
            download.fetch(url, hold).unwrap();
        });
        locked.recv().unwrap();
        let tell = |progress: Progress| {
            _ = is_waiting.send(progress.is_waiting);
            ControlFlow::Continue(())
        };
        download.fetch(url, tell).unwrap();
    });
    assert_eq!(asked.lock().unwrap().len(), 1);
    assert_whole(download);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let ((download, folder), (url, _)) = (download(), serve(&[Right]));
    fs::write(folder.path().join("models"), "a file").unwrap();
    assert!(fetch(&download, &url).unwrap_err().to_string().contains("weights.bin"));
}
