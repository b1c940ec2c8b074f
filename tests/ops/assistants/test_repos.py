import subprocess

import pytest

from graphmem.identity import short_hash
from graphmem.ops.assistants.repos import repo_of


def git(folder, *arguments):
    subprocess.run(
        ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *map(str, arguments)],
        cwd=folder,
        check=True,
        capture_output=True,
    )


def checkout(folder, config=""):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".git/config").write_text(config)
    return folder


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:acme/shop.git",
        "github.com:acme/shop",
        "ssh://git@github.com:22/acme/shop.git",
        "ssh://git@ssh.github.com:443/acme/shop.git",
        "https://GitHub.com/acme/shop",
        "https://github.com/acme/shop.git/",
        "https://ana:p@ss/word@github.com/acme/shop.git",
        "https://github.com/acme/shop.git?token=secret",
        '"https://github.com/acme/shop.git" ; moved',
    ],
)
def test_spellings_of_a_remote_give_one_name(tmp_path, url):
    checkout(tmp_path, f'[remote "origin"]\n\turl = {url}\n')
    assert repo_of(tmp_path).name == "github.com/acme/shop"


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ('[remote "a"]\nurl=h.io:a/a\n[remote "origin"]\nurl=h.io:o/o\nurl=h.io:x/x', "h.io/o/o"),
        ('[remote "b"]\nurl=h.io:g/sub/b\n[remote "a"]\nurl=h.io:a/a', "h.io/g/sub/b"),
        ('[remote "origin"]\r\nurl=h.io:o/o\r\n[GraphMem] Repo = "my #shop" # ours', "my #shop"),
    ],
)
def test_the_setting_beats_origin_which_beats_the_first_remote(tmp_path, config, name):
    assert repo_of(checkout(tmp_path, config)).name == name


@pytest.mark.parametrize("url", ["/srv/shop.git", "../shop", "file:///srv/shop", "C:/src/shop"])
def test_a_remote_on_disk_gives_no_name(tmp_path, url):
    root = checkout(tmp_path / "shop", f'[remote "origin"]\nurl = {url}')
    assert repo_of(root).name == f"shop-{short_hash(str(root))}"


def test_files_folders_and_links_find_the_root(tmp_path):
    root = checkout(tmp_path / "shop")
    (root / "src").mkdir()
    (root / "src/cart.py").touch()
    (tmp_path / "link").symlink_to(root / "src")
    for path in [root / "src", root / "src/cart.py", root / "gone/too", tmp_path / "link"]:
        assert repo_of(path) == repo_of(root)


def test_a_folder_outside_git_is_its_own_repo(tmp_path):
    (tmp_path / ".git").mkdir()  # Empty, so git would not take it either.
    (tmp_path / "notes").mkdir()
    assert repo_of(tmp_path / "notes").root == tmp_path / "notes"


def test_a_worktree_has_its_main_repos_name_and_a_submodule_its_own(tmp_path):
    shop, library = tmp_path / "shop", tmp_path / "library"
    for folder in shop, library:
        git(tmp_path, "init", folder)
        git(folder, "commit", "--allow-empty", "-m", "Start")
    git(shop, "worktree", "add", tmp_path / "fix")
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", library, "vendor")
    git(shop / "vendor", "worktree", "add", tmp_path / "vendor-fix")

    assert repo_of(tmp_path / "fix") == (repo_of(shop).name, tmp_path / "fix")
    assert repo_of(shop / "vendor").root == shop / "vendor"
    assert repo_of(shop / "vendor").name.startswith("vendor-")
    assert repo_of(tmp_path / "vendor-fix").name == repo_of(shop / "vendor").name
