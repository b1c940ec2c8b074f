"""Maintainer's script: resolve Neo4j's jars with Maven and rewrite `jars.lock`.

Run it as `python ops/database/relock.py` after changing a version below. Users need no Maven.
"""

import hashlib
import subprocess
import tempfile
from pathlib import Path

SERVER = ["org.neo4j:neo4j:2026.08.1", "org.neo4j.client:neo4j-browser:5.24.0"]
PLUGINS = ["org.neo4j.gds:opengds-extension:2.26.0", "org.neo4j.gds:proc:2.26.0"]

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>graphmem</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)


def resolve(roots: list[str]) -> dict[str, Path]:
    """Map `group:artifact:version[:classifier]` to its jar, for `roots` and all they need."""
    with tempfile.TemporaryDirectory() as folder:
        dependencies = "".join(DEPENDENCY.format(*root.split(":")) for root in roots)
        Path(folder, "pom.xml").write_text(POM.format(dependencies))
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=out"]
        subprocess.run(["mvn", "-q", "-B", "dependency:list", *options], cwd=folder, check=True)
        lines = Path(folder, "out").read_text().splitlines()
    jars = {}
    for line in lines:
        if ":jar:" in line:
            group, artifact, _, *classifier, version, _, path = line.split()[0].split(":")
            jars[":".join([group, artifact, version, *classifier])] = Path(path)
    return jars


def project(coordinates: str) -> list[str]:
    return coordinates.split(":")[:2]


def main() -> None:
    server = resolve(SERVER)
    # The plugin is resolved apart, or its older Neo4j dependencies would displace the server's.
    provided = [project(coordinates) for coordinates in server]
    plugins = {name: jar for name, jar in resolve(PLUGINS).items() if project(name) not in provided}
    lines = ["# folder, Maven coordinates, bytes, SHA-256. Written by relock.py."]
    for folder, jars in (("lib", server), ("plugins", plugins)):
        for coordinates, jar in sorted(jars.items()):
            content = jar.read_bytes()
            digest = hashlib.sha256(content).hexdigest()
            lines.append(f"{folder} {coordinates} {len(content)} {digest}")
    Path(__file__).with_name("jars.lock").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
