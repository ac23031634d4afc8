//! A place on the network that the person may let a picture or a live page reach.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What DNS allows, and a port.
const LONGEST: usize = 260;

/// A host, with its port unless that is 443. It holds nothing that a browser or a content policy reads in another way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Site(String);

impl Site {
    /// None unless it is an `https` or `wss` address with a plain host.
    pub fn of_url(url: &str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let is_secure = ["https", "wss"].iter().any(|secure| scheme.eq_ignore_ascii_case(secure));
        Self::of_authority(rest.split(['/', '?', '#']).next().filter(|_| is_secure)?)
    }

    /// As `of_url`, or plain `http` or `ws` on this machine, where a page under review often has its API.
    pub fn of_page_url(url: &str) -> Option<Self> {
        let as_secure = || Self::of_url(&url.replacen("://", "s://", 1));
        Self::of_url(url).or_else(|| as_secure().filter(|site| site.local_port().is_some()))
    }

    /// None unless it is on this machine.
    pub fn local_port(&self) -> Option<u16> {
        let (host, port) = self.0.split_once(':')?;
        port.parse().ok().filter(|_| host == "localhost" || host == "127.0.0.1")
    }

    /// As the user writes one: `example.com`, or an address there.
    pub fn parse(text: &str) -> Result<Self, String> {
        let site = Self::of_url(text).or_else(|| Self::of_authority(text));
        site.ok_or_else(|| "must be host names, such as \"cdn.example.com\"".to_owned())
    }

    fn of_authority(authority: &str) -> Option<Self> {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
        let port = port.parse::<u16>().ok()?;
        let is_label =
            |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let host = (authority.len() <= LONGEST && host.split('.').all(is_label)).then(|| host.to_ascii_lowercase())?;
        Some(Self(if port == 443 { host } else { format!("{host}:{port}") }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Site {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_a_site_only_if_a_browser_would_go_to_that_same_one() {
        let cases = [
            ("HTTPS://CDN.Example.com:443/a?b#c", Some("cdn.example.com")),
            ("wss://127.0.0.1:8443?x", Some("127.0.0.1:8443")),
            ("http://example.com/", None),
            ("https://example.com@evil.test/", None),
            ("https://example.com:443@evil.test/", None),
            ("https://evil.test\\.example.com/", None),
            ("https://*.example.com/", None),
            ("https://a; script-src */", None),
            ("https:///evil.test", None),
        ];
        for (url, site) in cases {
            assert_eq!(Site::of_url(url).as_ref().map(Site::as_str), site, "{url}");
        }
    }
}
