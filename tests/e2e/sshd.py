"""A real sshd on loopback, with keys and settings of its own."""

from __future__ import annotations

import contextlib
import getpass
import os
import socket
import subprocess
from pathlib import Path

from tools import missing, output_of, require, wait_until, write_script

# Debian's sshd needs this folder when root starts it; its service makes it at boot.
PRIVILEGE_SEPARATION = Path("/run/sshd")


@contextlib.contextmanager
def closed_port():
    """Hold a loopback port that refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


class Server:
    def __init__(self, folder, port):
        self.folder = folder
        self.remote_tmp = folder / "home/tmp"
        self.host = {
            "ansible_connection": "ssh",
            "ansible_host": "127.0.0.1",
            "ansible_port": port,
            "ansible_user": getpass.getuser(),
            "ansible_ssh_args": f"-F {folder}/ssh_config",
            "ansible_remote_tmp": str(self.remote_tmp),
        }

    def pretend_to_be(self, uname):
        write_script(self.folder / "bin/uname", f"echo '{uname}'")


def write_settings(folder, port):
    (folder / "home").mkdir(parents=True)
    for key in ("host_key", "user_key"):
        output_of(require("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}")
    (folder / "ssh_config").write_text(f"""
        IdentityFile {folder}/user_key
        IdentitiesOnly yes
        UserKnownHostsFile {folder}/known_hosts
        KexAlgorithms curve25519-sha256
    """)
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host_key
        AuthorizedKeysFile {folder}/user_key.pub
        AuthenticationMethods publickey
        PidFile none
        StrictModes no
        PermitUserRC no
        SetEnv HOME={folder}/home PATH={folder}/bin:/usr/bin:/bin
        Subsystem sftp internal-sftp
    """)


@contextlib.contextmanager
def ssh_server(folder):
    require("ssh")
    if os.geteuid() == 0 and os.uname().sysname == "Linux" and not PRIVILEGE_SEPARATION.is_dir():
        missing(f"sshd needs the empty folder {PRIVILEGE_SEPARATION}")
    with closed_port() as port:
        write_settings(folder, port)
    log = folder / "log"
    with subprocess.Popen([require("sshd"), "-D", "-f", folder / "sshd_config", "-E", log]) as process:
        try:
            wait_until(lambda: process.poll() is not None or (log.exists() and "listening" in log.read_text()), "sshd")
            assert process.poll() is None, log.read_text()
            yield Server(folder, port)
        finally:
            process.terminate()
