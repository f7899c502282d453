// Each language has one program, which acts on the first word of its input.
export const PROGRAMS = {
  python: `import os, sys, time
word, rest = (sys.stdin.read() + " ").split(" ", 1)
def depth(n): return n and depth(n - 1) + 1
if word == "echo": sys.stdout.write(rest[:-1]); sys.stderr.write("note")
if word == "exit": print("bye"); sys.exit(4)
if word == "crash": os.abort()
if word == "deep": print(depth(50000))
if word == "sleep": time.sleep(30)
if word == "hog": kept = [b"x" * (1 << 20) for _ in range(600)]
if word == "flood": [print("x" * 99999) for _ in range(100)]
if word == "copy": open("out", "w").write(open(sys.argv[1]).read())
if word == "env": print(int("VITEST" in os.environ))
if word == "write": open(rest[:-1], "w")
if word == "connect": __import__("socket").create_connection(("127.0.0.1", int(rest)), 2)
if word == "linger": __import__("subprocess").Popen(["sleep", rest[:-1]])
while word == "spin": pass`,
  javascript: `const fs = require("fs");
const text = fs.readFileSync("/dev/stdin", "utf8"), word = text.split(" ")[0];
const depth = (n) => n && depth(n - 1) + 1;
if (word === "echo") { process.stdout.write(text.slice(5)); process.stderr.write("note"); }
if (word === "exit") { console.log("bye"); process.exit(4); }
if (word === "crash") throw new SyntaxError("not in the code");
if (word === "deep") console.log(depth(50000));
if (word === "sleep") setTimeout(() => {}, 30000);
if (word === "hog") Array.from({ length: 600 }, () => Buffer.alloc(1 << 20, 1));
if (word === "flood") for (let i = 0; i < 100; i++) console.log("x".repeat(99999));
if (word === "copy") fs.writeFileSync("out", fs.readFileSync(process.argv[2]));
if (word === "env") console.log(Number("VITEST" in process.env));
if (word === "write") fs.writeFileSync(text.slice(6), "");
if (word === "connect") require("net").connect(Number(text.slice(8)), "127.0.0.1").end();
if (word === "linger") require("child_process").spawn("sleep", [text.slice(7)], { stdio: "ignore" }).unref();
while (word === "spin");`,
  cpp: `#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <netinet/in.h>
#include <unistd.h>
#define ON(name) if (!strcmp(word, name))
int depth(int n) { volatile char pad[512]; pad[0] = 1; return n ? depth(n - 1) + pad[0] : 0; }
char *volatile kept;
int main(int, char **argv) {
  char word[9]; scanf("%8s", word); getchar();
  ON("echo") { for (int c; (c = getchar()) != EOF;) putchar(c); fputs("note", stderr); }
  ON("exit") { puts("bye"); return 4; }
  ON("crash") *kept = 1;
  ON("deep") printf("%d\\n", depth(50000));
  ON("sleep") sleep(30);
  ON("hog") for (int i = 0; i < 600; i++) { kept = (char *)malloc(1 << 20); memset(kept, 1, 1 << 20); }
  ON("flood") for (int i = 0; i < 100; i++) printf("%99999d\\n", i);
  ON("copy") { FILE *in = fopen(argv[1], "r"); if (!in) return 1; fputc(fgetc(in), fopen("out", "w")); }
  ON("env") printf("%d\\n", !!getenv("VITEST"));
  char rest[999];
  ON("write") return scanf("%998s", rest), !fopen(rest, "w");
  ON("connect") {
    sockaddr_in to{AF_INET, htons(atoi(fgets(rest, 9, stdin))), {htonl(INADDR_LOOPBACK)}};
    return !!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to);
  }
  ON("linger") if (scanf("%998s", rest) && !vfork()) execlp("sleep", "sleep", rest, nullptr);
  ON("spin") for (;;) kept = 0;
}`,
  java: `import java.io.*;
import java.util.*;
public class Contract {
  static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
  public static void main(String[] args) throws Exception {
    String[] words = (new String(System.in.readAllBytes()) + " ").split(" ", 2);
    String rest = words[1].substring(0, Math.max(0, words[1].length() - 1));
    List<byte[]> kept = new ArrayList<>();
    switch (words[0]) {
      case "echo": System.out.print(rest); System.err.print("note"); break;
      case "exit": System.out.println("bye"); System.exit(4);
      case "crash": throw new IllegalStateException();
      case "deep": System.out.println(depth(50000)); break;
      case "sleep": Thread.sleep(30000); break;
      case "hog": for (int i = 0; i < 600; i++) kept.add(new byte[1 << 20]); break;
      case "flood": for (int i = 0; i < 100; i++) System.out.println("x".repeat(99999)); break;
      case "copy": new FileInputStream(args[0]).transferTo(new FileOutputStream("out")); break;
      case "env": System.out.println(System.getenv("VITEST") == null ? 0 : 1); break;
      case "write": new FileOutputStream(rest); break;
      case "connect": new java.net.Socket("127.0.0.1", Integer.parseInt(rest)); break;
      case "linger": Runtime.class.getMethod("exec", String.class).invoke(Runtime.getRuntime(), "sleep " + rest); break;
      case "spin": while (true);
    }
  }
}`,
  go: `package main
import ("bytes"; "fmt"; "io"; "net"; "os"; "os/exec"; "strings"; "time")
func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }
func must(err error) { if err != nil { panic(err) } }
var kept [][]byte
func main() {
  text, _ := io.ReadAll(os.Stdin)
  word, rest, _ := strings.Cut(string(text), " ")
  switch word {
  case "echo": fmt.Print(rest); fmt.Fprint(os.Stderr, "note")
  case "exit": fmt.Println("bye"); os.Exit(4)
  case "crash": panic("crash")
  case "deep": fmt.Println(depth(50000))
  case "sleep": time.Sleep(30 * time.Second)
  case "hog": for i := 0; i < 600; i++ { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }
  case "flood": for i := 0; i < 100; i++ { fmt.Println(strings.Repeat("x", 99999)) }
  case "copy": data, err := os.ReadFile(os.Args[1]); must(err); must(os.WriteFile("out", data, 0600))
  case "env": fmt.Println(len(os.Getenv("VITEST")))
  case "write": must(os.WriteFile(rest, nil, 0600))
  case "connect": _, err := net.Dial("tcp", "127.0.0.1:"+rest); must(err)
  case "linger": must(exec.Command("sleep", rest).Start())
  case "spin": for {}
  }
}`,
  rust: `use std::{env, fs, io, net, process, thread, time};
fn depth(n: u32) -> u32 { if n == 0 { 0 } else { depth(n - 1) + 1 } }
fn main() {
  let mut text = String::new();
  io::Read::read_to_string(&mut io::stdin(), &mut text).unwrap();
  let (word, rest) = text.split_once(' ').unwrap_or((&text, ""));
  match word {
    "echo" => { print!("{}", rest); eprint!("note") }
    "exit" => { println!("bye"); process::exit(4) }
    "crash" => panic!(),
    "deep" => println!("{}", depth(50000)),
    "sleep" => thread::sleep(time::Duration::from_secs(30)),
    "hog" => print!("{:p}", (0..600).map(|_| vec![1u8; 1 << 20]).collect::<Vec<_>>().as_ptr()),
    "flood" => for _ in 0..100 { println!("{}", "x".repeat(99999)) },
    "copy" => fs::write("out", fs::read(env::args().nth(1).unwrap()).unwrap()).unwrap(),
    "env" => println!("{}", env::var("VITEST").is_ok() as u8),
    "write" => fs::write(rest, "").unwrap(),
    "connect" => { net::TcpStream::connect(format!("127.0.0.1:{}", rest)).unwrap(); }
    "linger" => { process::Command::new("sleep").arg(rest).spawn().unwrap(); }
    "spin" => loop {},
    _ => {}
  }
}`,
};
