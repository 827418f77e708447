"""This machine's address on the local network."""

from ipaddress import ip_address, ip_network

import ifaddr

# In order of preference: home routers mostly use the first, and Docker's bridges the last.
_PRIVATE_NETWORKS = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_VIRTUAL_ADAPTER_PREFIXES = (
    "docker",
    "br-",
    "virbr",
    "veth",
    "vbox",
    "vmnet",
    "bridge",
    "tun",
    "utun",
    "wg",
)


def find_local_address() -> str | None:
    """Return this machine's private IPv4 address on a physical adapter, or None if it has none.

    A public address is never returned, so that a party is not exposed to the internet.
    """
    addresses = [
        ip_address(address.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTER_PREFIXES)
        for address in adapter.ips
        if isinstance(address.ip, str)  # IPv4
    ]
    return next(
        (
            str(address)
            for network in _PRIVATE_NETWORKS
            for address in addresses
            if address in network
        ),
        None,
    )
