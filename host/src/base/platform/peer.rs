//! Who owns the other end of a connection on this machine.

use std::net::SocketAddr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    OwnUser,
    OtherUser,
    /// The system cannot say, or it is a service of the system's that may relay for anybody.
    Unknown,
}

impl Peer {
    #[cfg(target_os = "linux")]
    pub fn at(theirs: SocketAddr, ours: SocketAddr) -> Self {
        match linux::owner(theirs, ours) {
            Some(user) if user == nix::unistd::geteuid().as_raw() => Self::OwnUser,
            Some(0) | None => Self::Unknown,
            Some(_) => Self::OtherUser,
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn at(_theirs: SocketAddr, _ours: SocketAddr) -> Self {
        Self::Unknown
    }
}

/// Asks for the one socket, by sock_diag(7). `/proc/net/tcp` lists them all, and skips some while others come and go.
#[cfg(target_os = "linux")]
mod linux {
    use std::net::{SocketAddr, SocketAddrV4};
    use std::os::fd::AsRawFd;

    use nix::sys::socket::{self, AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType};

    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const REQUEST_BYTES: u32 = 72;

    // Where these are in the reply: an `nlmsghdr`, and then an `inet_diag_msg`.
    const TYPE_AT: usize = 4;
    const REMOTE_PORT_AT: usize = 22;
    const USER_AT: usize = 80;
    const INODE_AT: usize = 84;

    pub fn owner(theirs: SocketAddr, ours: SocketAddr) -> Option<u32> {
        let (SocketAddr::V4(theirs), SocketAddr::V4(ours)) = (theirs, ours) else { return None };
        let protocol = SockProtocol::NetlinkSockDiag;
        let kernel =
            socket::socket(AddressFamily::Netlink, SockType::Datagram, SockFlag::SOCK_CLOEXEC, protocol).ok()?;
        socket::send(kernel.as_raw_fd(), &request(theirs, ours), MsgFlags::empty()).ok()?;
        // The kernel has replied by the time that `send` returns.
        let mut buffer = [0; 512];
        let length = socket::recv(kernel.as_raw_fd(), &mut buffer, MsgFlags::MSG_DONTWAIT).ok()?;
        let reply = buffer.get(..length)?;

        let is_found = u16::from_ne_bytes(bytes_at(reply, TYPE_AT)?) == SOCK_DIAG_BY_FAMILY;
        // For want of that connection the kernel gives a listener on its port, and a closed one seems to be root's.
        let is_ours = u16::from_be_bytes(bytes_at(reply, REMOTE_PORT_AT)?) == ours.port();
        let is_open = u32::from_ne_bytes(bytes_at(reply, INODE_AT)?) != 0;
        bytes_at(reply, USER_AT).map(u32::from_ne_bytes).filter(|_| is_found && is_ours && is_open)
    }

    fn bytes_at<const LENGTH: usize>(reply: &[u8], at: usize) -> Option<[u8; LENGTH]> {
        reply.get(at..)?.first_chunk().copied()
    }

    /// An `nlmsghdr`, and then an `inet_diag_req_v2`.
    fn request(source: SocketAddrV4, destination: SocketAddrV4) -> Vec<u8> {
        let (no_sequence_or_port, any_state, any_interface, no_cookie) = ([0; 8], [0xff; 4], [0; 4], [0xff; 8]);
        let rest_of_ipv6 = [0; 12];
        let parts: [&[u8]; 14] = [
            &REQUEST_BYTES.to_ne_bytes(),
            &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
            &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
            &no_sequence_or_port,
            &[libc::AF_INET as u8, libc::IPPROTO_TCP as u8, 0, 0],
            &any_state,
            &source.port().to_be_bytes(),
            &destination.port().to_be_bytes(),
            &source.ip().octets(),
            &rest_of_ipv6,
            &destination.ip().octets(),
            &rest_of_ipv6,
            &any_interface,
            &no_cookie,
        ];
        parts.concat()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn a_connection_has_an_owner_only_while_its_other_end_is_open() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = listener.local_addr().unwrap();
        let client = TcpStream::connect(ours).unwrap();
        let (_accepted, theirs) = listener.accept().unwrap();
        assert_eq!(Peer::at(theirs, ours), Peer::OwnUser);
        drop(client);
        assert_eq!(Peer::at(theirs, ours), Peer::Unknown);
        // The listener is no connection.
        assert_eq!(Peer::at(ours, "127.0.0.1:1".parse().unwrap()), Peer::Unknown);
    }
}
