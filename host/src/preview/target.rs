//! What a page under review comes from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use url::{Host, Position, Url};

use crate::base::page_file::PageFile;

pub enum Target {
    Server(Server),
    File(PageFile),
}

/// A web server on this machine.
pub struct Server {
    url: Url,
    pub(super) addresses: Vec<SocketAddr>,
}

/// Whether a review's `page` is meant as an address, and not as a file. People leave the scheme out.
pub fn is_address(page: &str) -> bool {
    let first_part = page.split('/').next().unwrap_or(page);
    let has_port = first_part.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    !page.starts_with("file://") && (page.contains("://") || has_port || first_part == "localhost")
}

impl Server {
    /// No name is looked up. The error says what to do.
    pub fn parse(page: &str) -> Result<Self, String> {
        let whole = if page.contains("://") { page.to_owned() } else { format!("http://{page}") };
        let mut url = Url::parse(&whole)
            .map_err(|error| format!("is no address ({error}); give one like http://localhost:5173"))?;
        let hosts = loopback_addresses(&url);
        if hosts.is_empty() {
            return Err(
                "is not on this machine; give an address at localhost or 127.0.0.1, or review a screenshot".to_owned()
            );
        }
        if url.scheme() != "http" {
            return Err("must be plain http; start the server without TLS".to_owned());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("must hold no user name or password; the person can sign in on the page".to_owned());
        }
        // Servers print this as their address, and not all of them answer to it.
        if url.host_str() == Some("0.0.0.0") {
            let _ = url.set_ip_host(Ipv4Addr::LOCALHOST.into());
        }
        let port = url.port_or_known_default().unwrap_or_default();
        Ok(Self { url, addresses: hosts.into_iter().map(|host| SocketAddr::new(host, port)).collect() })
    }

    pub fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or_default()
    }

    pub fn origin(&self) -> &str {
        &self.url[..Position::BeforePath]
    }

    pub(super) fn authority(&self) -> &str {
        &self.url[Position::BeforeHost..Position::BeforePath]
    }

    /// The path and what follows it, if the address is this server's under any of its names.
    pub(super) fn path_of<'url>(&self, url: &'url Url) -> Option<&'url str> {
        let is_own = url.scheme() == "http" && url.port() == self.url.port() && !loopback_addresses(url).is_empty();
        is_own.then(|| &url[Position::BeforePath..])
    }
}

fn loopback_addresses(url: &Url) -> Vec<IpAddr> {
    match url.host() {
        Some(Host::Domain(name)) if name == "localhost" || name.ends_with(".localhost") => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Some(Host::Ipv4(address)) if address.is_unspecified() => vec![Ipv4Addr::LOCALHOST.into()],
        Some(Host::Ipv4(address)) if address.is_loopback() => vec![address.into()],
        Some(Host::Ipv6(address)) if address.is_loopback() => vec![address.into()],
        _ => Vec::new(),
    }
}

impl Target {
    /// The page's own address: what comes before the path at our origin, and that path.
    pub fn address(&self) -> (String, String) {
        match self {
            Self::Server(server) => (server.origin().to_owned(), server.url[Position::BeforePath..].to_owned()),
            Self::File(file) => {
                let url = Url::from_file_path(&file.path).map(String::from).unwrap_or_default();
                let (folder, name) = url.rsplit_once('/').unwrap_or_default();
                (folder.to_owned(), format!("/{name}"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_http_on_this_machine_is_a_server() {
        for (page, origin) in [
            ("http://localhost:5173/a?b#c", Some("http://localhost:5173")),
            ("localhost:3000", Some("http://localhost:3000")),
            ("http://0.0.0.0:8000", Some("http://127.0.0.1:8000")),
            ("http://[::1]:8000/", Some("http://[::1]:8000")),
            ("http://shop.localhost/", Some("http://shop.localhost")),
            ("https://localhost:5173", None),
            ("http://localhost.example.com", None),
            ("http://localhost@example.com", None),
            ("http://me:secret@localhost", None),
            ("http://10.0.0.1:80", None),
        ] {
            assert!(is_address(page), "{page}");
            assert_eq!(Server::parse(page).ok().as_ref().map(Server::origin), origin, "{page}");
        }
        for file in ["index.html", "dist/a:1/index.html", r"C:\site\index.html", "file:///site/index.html"] {
            assert!(!is_address(file), "{file}");
        }
    }
}
