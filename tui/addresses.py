"""Grouping of IP addresses, for per-address limits and bans."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network


def get_address_group(address: str) -> str:
    """Return the IPv4 address itself, or for IPv6 its /64 network, which is what one subscriber is
    assigned.
    """
    ip = parse_address(address)
    return str(ip_network((ip, 64), strict=False) if ip.version == 6 else ip)


def is_loopback_address(address: str) -> bool:
    return parse_address(address).is_loopback


def parse_address(address: str) -> IPv4Address | IPv6Address:
    """Parse an IP address, ignoring any zone suffix, and converting an IPv4-mapped IPv6 address to
    IPv4.
    """
    ip = ip_address(address.partition("%")[0])
    return ip.ipv4_mapped or ip if isinstance(ip, IPv6Address) else ip
