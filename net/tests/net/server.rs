//! A scripted HTTP server on loopback, which remembers what it was asked.
#![allow(dead_code, reason = "each test binary that includes this uses a part of it")]

use moodroom_net::Url;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Server {
    /// `http://127.0.0.1:PORT`
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub url: Url,
    /// The request's line and headers, as they came.
    pub head: String,
    /// The form that was posted.
    pub body: Vec<u8>,
}

/// One connection, which closes when the script returns.
pub struct Answer(pub TcpStream);

impl Server {
    pub fn start(script: impl Fn(&Request, &mut Answer) -> io::Result<()> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (script, requests, base) = (Arc::new(script), server.requests.clone(), server.address.clone());
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (script, requests, base) = (script.clone(), requests.clone(), base.clone());
                std::thread::spawn(move || {
                    let request = Request::read(&connection, &base)?;
                    requests.lock().unwrap().push(request.clone());
                    script(&request, &mut Answer(connection)).ok()
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The address with a login in it.
    pub fn with_login(&self, login: &str) -> String {
        self.address.replace("//", &format!("//{login}@"))
    }
}

impl Request {
    fn read(connection: &TcpStream, base: &str) -> Option<Self> {
        let (mut reader, mut head) = (BufReader::new(connection), String::new());
        while reader.read_line(&mut head).ok()? > 2 {}
        let url = Url::parse(base).ok()?.join(head.split(' ').nth(1)?).ok()?;
        let mut request = Self { url, head, body: Vec::new() };
        let length = request.header("content-length").and_then(|length| length.parse().ok());
        reader.take(length.unwrap_or(0)).read_to_end(&mut request.body).ok()?;
        Some(request)
    }

    pub fn path(&self) -> &str {
        self.url.path()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// From the query or the posted form. It is empty if it is absent.
    pub fn parameter(&self, name: &str) -> String {
        let mut form = self.url.clone();
        form.set_query(Some(&String::from_utf8_lossy(&self.body)));
        let found = self.url.query_pairs().chain(form.query_pairs()).find(|(key, _)| key == name);
        found.map(|(_, value)| value.into()).unwrap_or_default()
    }

    /// Where `Range` starts.
    pub fn offset(&self) -> usize {
        self.header("range")
            .and_then(|range| range.strip_prefix("bytes=")?.split('-').next()?.parse().ok())
            .unwrap_or(0)
    }
}

impl Answer {
    pub fn head(&mut self, status: u16, headers: &[&str]) -> io::Result<()> {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        self.write(format!("HTTP/1.1 {status} So\r\nConnection: close\r\n{headers}\r\n"))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.write_all(bytes.as_ref())
    }

    pub fn send(&mut self, status: u16, body: impl AsRef<[u8]>) -> io::Result<()> {
        self.head(status, &[&format!("Content-Length: {}", body.as_ref().len())])?;
        self.write(body)
    }

    pub fn json(&mut self, body: serde_json::Value) -> io::Result<()> {
        self.send(200, body.to_string())
    }

    pub fn redirect(&mut self, location: &str) -> io::Result<()> {
        self.head(302, &[&format!("Location: {location}"), "Content-Length: 0"])
    }

    /// Honours `Range`.
    pub fn file(&mut self, request: &Request, file: &[u8]) -> io::Result<()> {
        self.cut_file(request, file, usize::MAX)
    }

    /// As [`Self::file`], but hangs up after `most` bytes.
    pub fn cut_file(&mut self, request: &Request, file: &[u8], most: usize) -> io::Result<()> {
        let (start, length) = (request.offset(), file.len());
        if start >= length {
            return self.send(416, "");
        }
        let range = format!("Content-Range: bytes {start}-{}/{length}", length - 1);
        self.head(206, &[&range, &format!("Content-Length: {}", length - start)])?;
        self.write(&file[start..][..most.min(length - start)])
    }

    /// Says no more until the client gives up.
    pub fn stall(&mut self) -> io::Result<()> {
        io::copy(&mut self.0, &mut io::sink()).map(drop)
    }
}
