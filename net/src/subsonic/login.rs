//! The ways of logging in to a Subsonic server.

use crate::Fault;
use crate::address::{is_loopback, take_login, take_parameter};
use crate::agent::Request;
use crate::text::hexadecimal;
use md5::{Digest, Md5};
use url::Url;

/// What a server says when it cannot take a token: a parameter is missing, it is too old, it has no tokens, or it
/// does not have this way of logging in.
const NO_TOKENS: [i64; 4] = [10, 30, 41, 42];

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Token,
    Password,
    ApiKey,
}

impl Method {
    /// The oldest version of the API that has it, and all the calls that are made.
    pub fn version(self) -> &'static str {
        if self == Self::Password { "1.9.0" } else { "1.13.0" }
    }
}

pub struct Login {
    /// An API key has none.
    user: Option<String>,
    secret: String,
    salt: String,
    may_send_password: bool,
}

impl Login {
    pub fn take_from(url: &mut Url, spare_password: Option<&str>) -> Result<Self, Fault> {
        let (user, password) = take_login(url).map_or((None, None), |(user, password)| (Some(user), password));
        let [u, p, api_key, consent] =
            ["u", "p", "apiKey", "allow-clear-password"].map(|name| take_parameter(url, name));
        let password = password.or(p.map(|p| from_hex(&p).unwrap_or(p))).or(spare_password.map(String::from));
        let (user, secret) = match (api_key, user.or(u), password) {
            (Some(key), ..) => (None, key),
            (None, Some(user), Some(password)) => (Some(user), password),
            _ => {
                return Err(Fault::Login(
                    "a Subsonic server needs a login: subsonic:https://USER:PASSWORD@HOST, or USER@HOST and \
                     MOODROOM_SUBSONIC_PASSWORD"
                        .into(),
                ));
            }
        };
        let has_consent = consent.is_some_and(|answer| !["0", "no", "false"].contains(&answer.as_str()));
        let may_send_password = has_consent || url.scheme() == "https" || is_loopback(url);
        Ok(Self { user, secret, salt: format!("{:016x}", fastrand::u64(..)), may_send_password })
    }

    pub fn first_method(&self) -> Method {
        if self.user.is_some() { Method::Token } else { Method::ApiKey }
    }

    /// What to try when the first method has failed.
    pub fn after(&self, fault: Fault) -> Result<Method, Fault> {
        match fault {
            Fault::Refused { code, .. } if self.user.is_some() && NO_TOKENS.contains(&code) => {
                let advice = "this server wants the password itself, which anyone on the network could read; \
                              use https://, or add ?allow-clear-password to its address";
                if self.may_send_password { Ok(Method::Password) } else { Err(Fault::Login(advice.into())) }
            }
            fault => Err(fault),
        }
    }

    pub fn sign<'a>(&self, request: Request<'a>, method: Method) -> Request<'a> {
        let user = self.user.clone().unwrap_or_default();
        match method {
            Method::ApiKey => request.secret_parameter("apiKey", &self.secret),
            Method::Password => request
                .secret_parameter("u", user)
                .secret_parameter("p", format!("enc:{}", hexadecimal(self.secret.as_bytes()))),
            Method::Token => request
                .secret_parameter("u", user)
                .secret_parameter("t", self.token())
                .secret_parameter("s", &self.salt),
        }
    }

    /// Every form of the secret that the server sees.
    pub fn secrets(&self) -> [String; 3] {
        [self.token(), hexadecimal(self.secret.as_bytes()), self.secret.clone()]
    }

    fn token(&self) -> String {
        hexadecimal(&Md5::digest(format!("{}{}", self.secret, self.salt)))
    }
}

fn from_hex(password: &str) -> Option<String> {
    let digits = password.strip_prefix("enc:")?;
    let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok());
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn login(address: &str) -> Login {
        Login::take_from(&mut address.parse().unwrap(), None).unwrap()
    }

    #[test]
    fn the_token_is_the_one_in_the_specification() {
        let login = Login { salt: "c19b2d".into(), ..login("http://localhost/?u=alice&p=enc:736573616d65") };
        assert_eq!(login.token(), "26719a1196d2a940705a59634eb18eab");
    }

    #[test]
    fn a_clear_password_crosses_a_network_only_with_consent() {
        let sends_it =
            |address: &str, code| login(address).after(Fault::Refused { code, reason: String::new() }).is_ok();
        for safe in ["https://a:b@music.example", "http://a:b@[::1]", "http://a:b@music.example?allow-clear-password"] {
            assert!(sends_it(safe, 10) && sends_it(safe, 41) && !sends_it(safe, 40), "{safe}");
        }
        for exposed in ["http://a:b@music.example", "http://a:b@localhost.example?allow-clear-password=no"] {
            assert!(!sends_it(exposed, 10), "{exposed}");
        }
    }
}
