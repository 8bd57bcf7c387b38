import json

from recipe_hooks import fire, names_in, start

masked = names_in("audit-log")["masked"]
LOG = ".claude/audit/calls.jsonl"

WITH_A_SECRET = r"""
API_TOKEN=hunter2 make
export db_password="a hunter2 b"
AWS_SECRET_ACCESS_KEY='a hunter2' aws s3 ls
STRIPE_KEY=hunter2 DB_PASS=hunter2 MYSQL_PWD=hunter2 run
login --password hunter2
login --api-key=hunter2
login --client-secret 'a hunter2'
curl -H "Authorization: Basic hunter2" localhost
curl -H 'X-Api-Key: hunter2' -H 'Cookie: a=b; c=hunter2' localhost
curl -u ada:hunter2 localhost
curl -d '{"password": "a hunter2"}' localhost
curl -d "{\"password\": \"hunter2\"}" localhost
curl 'localhost/?access_token=hunter2&page=2'
psql postgres://ada:p@hunter2@localhost/shop
echo Bearer hunter2hunter2
echo ghp_hunter2hunter2hunter2 sk-ant-hunter2hunter2hunter2
echo eyJhunter2.hunter2.hunter2
""".strip().splitlines()
WITH_A_SECRET += [
    "echo '-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----'",
    "x" * 1985 + " ghp_hunter2hunter2hunter2",
]
WITHOUT = ["git push -u origin main", "cat tokenizer.py", "curl localhost:80/a@b", "task-list -k"]


def test_secrets_are_masked_and_the_rest_is_kept():
    assert [line for line in WITH_A_SECRET if "hunter2" in masked(line)] == []
    assert [masked(line) for line in WITHOUT] == WITHOUT
    assert masked("A_TOKEN=x make && ls") == "A_TOKEN=*** make && ls"
    given = {"content": "hunter2", "rows": [{"apiKey": 7, "db_pass": "x", "id": 7}]}
    assert masked(given) == {
        "content": "(7 characters)",
        "rows": [{"apiKey": "***", "db_pass": "***", "id": 7}],
    }


def test_writers_at_the_same_time_each_leave_one_whole_private_line(project):
    hooks = [start("audit-log", project, "PostToolUse") for _ in range(6)]
    for number, hook in enumerate(hooks):
        large = {str(field): "é\n" * 900 for field in range(20)}
        payload = {"tool_use_id": number, "tool_input": large, "tool_response": "hunter2"}
        hook.stdin.write(json.dumps(payload))
        hook.stdin.close()
        hook.stdin = None
    assert [hook.communicate() for hook in hooks] == [("", "")] * 6
    text = (project / LOG).read_text()
    assert sorted(json.loads(line)["tool_use_id"] for line in text.splitlines()) == [*range(6)]
    assert "hunter2" not in text
    assert (project / LOG).stat().st_mode & 0o077 == 0
    assert (project / LOG).with_name(".gitignore").read_text() == "*\n"


def test_a_log_that_cannot_be_written_blocks_nothing(project):
    (project / LOG).mkdir(parents=True)
    assert fire("audit-log", project, "PreToolUse", tool_input={}).returncode == 1
