//! The one way out to the network: certificates, proxies, time-outs, redirects, and where secrets may go.

use crate::address::{is_http, is_loopback, shares_secrets, take_login};
use crate::{Error, Fault, shoutcast::Shoutcast, text::printable};
use base64::{Engine, prelude::BASE64_STANDARD};
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use ureq::http::{HeaderMap, Response};
use ureq::tls::TlsConfig;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, DefaultConnector};
use ureq::{Body, BodyReader, Proxy};
use url::Url;

const USER_AGENT: &str = concat!("moodroom/", env!("CARGO_PKG_VERSION"));
/// A NetEase track list is two calls upstream, and often takes 3 s.
const PATIENCE: Duration = Duration::from_secs(6);
const MAX_REDIRECTS: usize = 10;

static IS_OFFLINE: AtomicBool = AtomicBool::new(false);

/// From now on every request of this process fails with [`Fault::Offline`], before even a name is looked up.
pub fn go_offline() {
    IS_OFFLINE.store(true, Ordering::Relaxed);
}

/// Whether [`go_offline`] has been called.
pub fn is_offline() -> bool {
    IS_OFFLINE.load(Ordering::Relaxed)
}

/// Makes requests. It trusts the system's certificates, and uses the environment's proxy for all but loopback.
/// Making one contacts nothing, and clones share their connections.
#[derive(Clone)]
pub struct Agent {
    direct: ureq::Agent,
    proxied: ureq::Agent,
    patience: Duration,
}

impl Default for Agent {
    fn default() -> Self {
        Self::with_patience(PATIENCE)
    }
}

impl Agent {
    /// An agent that waits this long to connect, for a reply to begin, and for each further piece of it.
    pub fn with_patience(patience: Duration) -> Self {
        let agent = |proxy: Option<Proxy>| {
            #[expect(
                deprecated,
                reason = "ring lacks post-quantum key exchange, but builds everywhere with no more tools"
            )]
            let provider = Arc::new(rustls::crypto::ring::default_provider());
            let tls = TlsConfig::builder()
                .root_certs(crate::certificates::of_system())
                .unversioned_rustls_crypto_provider(provider);
            let config = ureq::Agent::config_builder()
                .tls_config(tls.build())
                .proxy(proxy)
                .user_agent(USER_AGENT)
                // Byte ranges and lengths count the file's own bytes.
                .accept_encoding("identity")
                // Redirects are followed here, so that each hop gets its own proxy and no one else's secrets.
                .max_redirects(0)
                .http_status_as_error(false)
                .timeout_resolve(Some(patience))
                .timeout_connect(Some(patience))
                .timeout_send_request(Some(patience))
                .timeout_recv_response(Some(patience))
                .timeout_per_read(Some(patience))
                .build();
            ureq::Agent::with_parts(config, DefaultConnector::new().chain(Shoutcast), DefaultResolver::default())
        };
        Self { direct: agent(None), proxied: agent(Proxy::try_from_env()), patience }
    }

    /// Begins a GET. A `user:password@` in the address is sent as HTTP Basic.
    pub(crate) fn get(&self, url: &Url) -> Request<'_> {
        let mut request =
            Request { agent: self, url: url.clone(), headers: Vec::new(), secret_headers: Vec::new(), secrets: vec![] };
        if let Some((user, password)) = take_login(&mut request.url) {
            let login = BASE64_STANDARD.encode(format!("{user}:{}", password.unwrap_or_default()));
            request = request.secret_header("authorization", format!("Basic {login}"));
        }
        request
    }
}

/// A GET that has yet to be sent.
pub(crate) struct Request<'a> {
    agent: &'a Agent,
    url: Url,
    headers: Vec<(&'static str, String)>,
    secret_headers: Vec<(&'static str, String)>,
    /// The parameters of the query that are secret.
    secrets: Vec<(&'static str, String)>,
}

impl Request<'_> {
    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// A header that does not follow a redirect to another server.
    pub fn secret_header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.secret_headers.push((name, value.into()));
        self
    }

    /// A parameter that does not follow a redirect to another server, even if the redirect repeats it.
    pub fn secret_parameter(mut self, name: &'static str, value: impl Into<String>) -> Self {
        let value = value.into();
        self.url.query_pairs_mut().append_pair(name, &value);
        self.secrets.push((name, value));
        self
    }

    /// Follows redirects, and gives the reply whatever its status. Its body has yet to be read.
    pub fn send(&self) -> Result<Reply, Error> {
        let mut url = self.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send_to(&url).map_err(|fault| Error::at(&url, fault))?;
            let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
            match response.headers().get("location").filter(|_| is_redirect) {
                None => return Ok(Reply::new(response, url, self.agent.patience)),
                Some(location) => {
                    let next = url.join(&String::from_utf8_lossy(location.as_bytes())).ok().filter(is_http);
                    let lost = || Error::at(&url, Fault::BadReply("redirected to an address that is not HTTP".into()));
                    url = self.without_stray_secrets(next.ok_or_else(lost)?);
                }
            }
        }
        Err(Error::at(&self.url, Fault::BadReply(format!("redirected more than {MAX_REDIRECTS} times"))))
    }

    fn without_stray_secrets(&self, mut url: Url) -> Url {
        // A sign-on page is sent the whole address that was asked for, as one parameter.
        let is_secret = |name: &str, value: &str| {
            self.secrets.iter().any(|(own_name, own_value)| {
                let pair =
                    url::form_urlencoded::Serializer::new(String::new()).append_pair(own_name, own_value).finish();
                (*own_name == name && own_value == value) || value.contains(&pair)
            })
        };
        if !shares_secrets(&self.url, &url) && url.query_pairs().any(|(name, value)| is_secret(&name, &value)) {
            let kept: Vec<_> = url.query_pairs().into_owned().filter(|(name, value)| !is_secret(name, value)).collect();
            url.query_pairs_mut().clear().extend_pairs(kept);
        }
        url.set_fragment(None);
        url
    }

    fn send_to(&self, url: &Url) -> Result<Response<Body>, Fault> {
        if is_offline() {
            return Err(Fault::Offline);
        }
        let agent = if is_loopback(url) { &self.agent.direct } else { &self.agent.proxied };
        let secret_headers = self.secret_headers.iter().filter(|_| shares_secrets(&self.url, url));
        let headers = self.headers.iter().chain(secret_headers);
        let request = headers.fold(agent.get(url.as_str()), |request, (name, value)| request.header(*name, value));
        request.call().map_err(|error| fault_of(error, self.agent.patience))
    }
}

/// A reply whose body is read as it arrives. An error in reading it wraps an [`Error`].
pub(crate) struct Reply {
    pub status: u16,
    /// Where it came from, after any redirects.
    pub url: Url,
    /// The length of the body, if it was stated.
    pub length: Option<u64>,
    headers: HeaderMap,
    body: BodyReader<'static>,
    pub patience: Duration,
}

impl Reply {
    fn new(response: Response<Body>, url: Url, patience: Duration) -> Self {
        let (head, body) = response.into_parts();
        let (status, length) = (head.status.as_u16(), body.content_length());
        Self { status, url, length, headers: head.headers, body: body.into_reader(), patience }
    }

    /// An error unless the status is 2xx.
    pub fn successful(self) -> Result<Self, Error> {
        if (200..300).contains(&self.status) { Ok(self) } else { Err(self.error(Fault::Status(self.status))) }
    }

    pub fn error(&self, fault: Fault) -> Error {
        Error::at(&self.url, fault)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.header_bytes(name)?).ok().map(str::trim)
    }

    pub fn header_bytes(&self, name: &str) -> Option<&[u8]> {
        Some(self.headers.get(name)?.as_bytes())
    }

    /// Where the body starts in the whole file, and the file's length if it is known.
    pub fn range(&self) -> Option<(u64, Option<u64>)> {
        if self.status != 206 {
            return Some((0, self.length));
        }
        let (range, total) = self.header("content-range")?.strip_prefix("bytes")?.split_once('/')?;
        Some((range.split_once('-')?.0.trim().parse().ok()?, total.trim().parse().ok()))
    }

    /// As [`Read::read`].
    pub fn receive(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.body.read(buffer).map_err(|error| self.error(fault_of(error.into(), self.patience)))
    }

    /// The whole of a small body, which may not trickle in for longer than twice the agent's patience.
    pub fn whole(&mut self, limit: u64) -> Result<Vec<u8>, Error> {
        let (began, mut bytes, mut piece) = (Instant::now(), Vec::new(), [0; 16 << 10]);
        loop {
            if self.length.unwrap_or(0).max(bytes.len() as u64) > limit {
                return Err(self.error(Fault::TooLarge(limit)));
            }
            match self.receive(&mut piece)? {
                0 => return Ok(bytes),
                _ if began.elapsed() > 2 * self.patience => return Err(self.error(Fault::TimedOut(2 * self.patience))),
                count => bytes.extend_from_slice(&piece[..count]),
            }
        }
    }
}

impl Read for Reply {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.receive(buffer)?)
    }
}

/// Some of ureq's own messages quote the address or a header, so only those that cannot are passed on.
fn fault_of(error: ureq::Error, patience: Duration) -> Fault {
    let unreachable = |why: &str| Fault::Unreachable(printable(why));
    match error {
        ureq::Error::Timeout(_) => Fault::TimedOut(patience),
        ureq::Error::HostNotFound => unreachable("there is no host of this name"),
        ureq::Error::Io(error) => match error.kind() {
            io::ErrorKind::TimedOut => Fault::TimedOut(patience),
            io::ErrorKind::ConnectionRefused => unreachable("connection refused; is the server running?"),
            io::ErrorKind::UnexpectedEof => unreachable("hung up before the end of its reply"),
            _ => unreachable(&error.to_string()),
        },
        error @ (ureq::Error::Tls(_) | ureq::Error::Rustls(_)) => unreachable(&error.to_string()),
        ureq::Error::ConnectProxyFailed(_) | ureq::Error::InvalidProxyUrl => unreachable("the proxy did not connect"),
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => Fault::BadAddress("it cannot be sent over HTTP".into()),
        ureq::Error::Protocol(_) | ureq::Error::LargeResponseHeader(..) | ureq::Error::Decompress(..) => {
            Fault::BadReply("sent a reply that is not valid HTTP".into())
        }
        _ => unreachable("the connection failed"),
    }
}
