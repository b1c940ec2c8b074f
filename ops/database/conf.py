"""The text of `neo4j.conf`: loopback only, and nothing reported to anyone."""

from graphmem.settings import Settings

from ..system.ports import LOOPBACK
from .access import Access

_HEADER = "# graphmem rewrites this file at every start. Change the neo4j_* settings instead.\n"

# Small, since a wipe has to fill two.
LOG_BYTES = 4 * 2**20

_FIXED = {
    "server.default_listen_address": LOOPBACK,
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "db.query.default_language": "CYPHER_25",
    "dbms.security.procedures.unrestricted": "gds.*",
    # By default an empty database takes 258 MB.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": str(LOG_BYTES),
    "db.tx_log.rotation.retention_policy": "keep_none",
    # Planning a query takes up to a second, so do it again at ten times the data, not four.
    "dbms.cypher.statistics_divergence_threshold": "0.9",
    # A search visits every segment of a vector index. By default 50 of each size pile up.
    "internal.dbms.index.vector.standard_merge_factor": "4",
    # Told to expect keep-alives, the driver sets a timer for each few bytes that it reads.
    "server.bolt.connection_keep_alive_for_requests": "OFF",
    # By default stopping takes 10 seconds.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
}


def conf_text(settings: Settings, access: Access) -> str:
    bolt, http = f"{LOOPBACK}:{access.bolt_port}", f"{LOOPBACK}:{access.http_port}"
    values = _FIXED | {
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.memory.pagecache.size": settings.neo4j_page_cache,
        # Neo4j Browser calls outside services even with telemetry off. This stops it.
        "dbms.security.http_static_content_security_policy_header": (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ws://{bolt}"
        ),
    }
    if settings.neo4j_cut_damaged_log:
        values["internal.dbms.tx_log.fail_on_corrupted_log_files"] = "false"
    return _HEADER + "".join(f"{key}={value}\n" for key, value in values.items())
