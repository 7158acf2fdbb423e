"""How a local server is configured: loopback only, silent, and sized from the machine."""

import socket

import psutil

from lbdgraph.errors import ServerError

LOOPBACK = "127.0.0.1"


def neo4j_conf(bolt_port: int, http_port: int) -> str:
    settings = {
        "server.default_listen_address": LOOPBACK,
        "server.bolt.listen_address": f"{LOOPBACK}:{bolt_port}",
        "server.bolt.advertised_address": f"{LOOPBACK}:{bolt_port}",
        "server.http.listen_address": f"{LOOPBACK}:{http_port}",
        "server.http.advertised_address": f"{LOOPBACK}:{http_port}",
        "server.memory.pagecache.size": f"{_share_of_memory(8)}m",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "browser.remote_content_hostname_whitelist": f"{LOOPBACK},guides.neo4j.com",  # for the tour
        # By default the transaction logs outgrow the store several times over.
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.tx_log.preallocate": "false",
        # A full disk tears the log's last transaction, which was never committed. By default the
        # database would not start again; this sets the torn end aside.
        "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def java_flags() -> list[str]:
    opened = ["java.nio", "java.io", "sun.nio.ch", "java.util.concurrent"]
    return [
        f"-Xmx{_share_of_memory(6)}m",
        f"-Xms{_share_of_memory(6) // 2}m",  # growing the heap slows a first load by a tenth
        "-XX:+UseParallelGC",
        "-XX:+ExitOnOutOfMemoryError",
        "--enable-native-access=ALL-UNNAMED",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
    ]


def _share_of_memory(divisor: int) -> int:
    """In MiB. The larger part of the machine is left to the arrays."""
    return max(512, min(psutil.virtual_memory().total // divisor >> 20, 8192))


def choose_port(asked: int | None, last: int) -> int:
    """The port asked for; else the last one, which keeps bookmarks alive; else any."""
    if asked is None:
        return _free(last) or _free(0)
    if not _free(asked):
        raise ServerError(
            f"Port {asked} is in use or not allowed.\n"
            "Choose another, or leave the option out and a free one is found."
        )
    return asked


def _free(port: int) -> int:
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return probe.getsockname()[1]
    except OSError, OverflowError:
        return 0
