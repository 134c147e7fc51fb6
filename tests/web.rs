//! The server's routes and guards, over real HTTP. The page itself is tested in `tests/page`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const DEOSIL: &str = env!("CARGO_BIN_EXE_deosil");

struct Server {
    process: Child,
    host: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        let mut process = Command::new(DEOSIL)
            .args(["web", "--port", "0", "--no-open", "--json"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Self { process, host: url["http://".len()..].trim_end_matches('/').to_owned() }
    }

    fn open(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "POST /api/{route} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream
    }

    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, Value) {
        let mut response = String::new();
        self.open(route, headers, body).read_to_string(&mut response).unwrap();
        (
            response[9..12].parse().unwrap(),
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap(),
        )
    }

    fn headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json", self.host)
    }

    fn ask(&self, route: &str, request: Value) -> (u16, Value) {
        self.send(route, &self.headers(), &request.to_string())
    }
}

#[test]
fn answers_and_errors_are_those_of_the_command_line() {
    let server = Server::start(&[]);
    let own =
        Command::new(DEOSIL).args(["twisty", "solve", "rings", "--alg", "L R2", "--json"]).output().unwrap();
    let (status, result) = server.ask("twisty/solve", json!({"arguments": ["rings", "--alg", "L R2"]}));
    assert_eq!((status, &result["answers"][0]), (200, &serde_json::from_slice(&own.stdout).unwrap()));

    let (status, result) =
        server.ask("regions/solve", json!({"arguments": ["m", "--parts", "2"], "files": {"m": "##\n#x"}}));
    assert_eq!((status, &result["error"]["line"], &result["exit"]), (400, &json!(2), &json!(2)));
    for request in
        [json!({"arguments": ["--help"]}), json!({"argument": []}), json!({"files": {"m": {"base64": "!"}}})]
    {
        assert_eq!(server.ask("twisty/list", request).0, 400);
    }
}

#[test]
fn no_file_is_read_or_written() {
    let (server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let (map, table) = (folder.path().join("map.txt"), folder.path().join("out.csv"));
    std::fs::write(&map, "##\n").unwrap();
    for name in [map.to_str().unwrap(), "-"] {
        let (_, result) = server.ask("regions/solve", json!({"arguments": [name, "--parts", "2"]}));
        assert!(result["error"]["message"].as_str().unwrap().ends_with("the request carries no such file"));
    }
    let (_, result) =
        server.ask("regions/solve", json!({"arguments": ["2x1", "--parts", "2", "--output", table]}));
    assert_eq!(result["files"][table.to_str().unwrap()], "x,y,part\n0,0,0\n1,0,1\n");
    assert_eq!(
        server.ask("contest/generate", json!({"arguments": ["ship", "--output", folder.path()]})).0,
        404
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn other_hosts_origins_and_forms_are_refused() {
    let server = Server::start(&[]);
    let (own, host) = (server.headers(), &server.host);
    let cases = [
        (format!("{own}\r\nOrigin: http://{host}"), 200),
        (format!("{own}\r\nOrigin: http://site.example"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
        (own.replace("127.0.0.1", "site.example"), 403),
        (own.replace("application/json", "text/plain"), 415),
        (own.replace("application/json", "application/jsonp"), 415),
        (own.replace("application/json", "Application/JSON ; charset=UTF-8"), 200),
    ];
    for (headers, status) in cases {
        assert_eq!(server.send("twisty/list", &headers, "{}").0, status, "{headers}");
    }
    assert_eq!(server.send("twisty/list", &own, &" ".repeat((16 << 20) + 1)).0, 413);
}

#[test]
fn running_requests_are_limited_and_end_with_their_callers() {
    let server = Server::start(&["--threads", "1", "--memory", "256MiB"]);
    let long = json!({"arguments": ["10x10", "--parts", "5", "--compact", "--time", "100s"]}).to_string();
    let begin = |_| {
        let mut stream = BufReader::new(server.open(
            "regions/solve",
            &(server.headers() + "\r\nAccept: Application/X-NDJSON"),
            &long,
        ));
        assert!((&mut stream).lines().any(|line| line.unwrap().contains("\"job\"")));
        stream
    };
    let mut callers: Vec<_> = (0..4).map(begin).collect();
    assert_eq!(server.ask("twisty/list", json!({})).0, 429);
    assert_eq!(server.ask("stop/1", json!({})).0, 200);
    assert!(callers.remove(0).lines().last().unwrap().unwrap().contains("\"exit\":130"));
    callers.push(begin(0));
    callers.clear();
    assert!((0..20).any(|_| server.ask("twisty/list", json!({})).0 == 200));
}

#[test]
fn the_servers_time_limit_ends_a_search() {
    let (_, result) = Server::start(&["--time", "300ms"])
        .ask("regions/count", json!({"arguments": ["9x9", "--parts", "9"]}));
    assert_eq!(result["answers"][0]["status"], "unknown");
}
