package nearmiss;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Runs one program's tests in turn, as sandboxes/jail/turns.py says. Each turn loads the program's classes anew, so its
 * static fields start afresh. This shares a process with the program, so nothing that it says is trusted.
 */
public class Launcher implements Runnable {
  private static final int LINK = 5;
  private static final Map<String, byte[]> CLASSES = new HashMap<>();
  private static String mainClass;

  private final String[] args;
  private volatile int exitCode;

  private Launcher(String[] args) {
    this.args = args.clone();
  }

  public static void main(String[] args) throws Exception {
    readProgram();
    FileDescriptor link = new FileDescriptor();
    Field number = FileDescriptor.class.getDeclaredField("fd");
    number.setAccessible(true);
    number.setInt(link, LINK);
    InputStream orders = new FileInputStream(link);
    FileOutputStream reports = new FileOutputStream(link);
    Locale locale = Locale.getDefault();
    int files = countFiles();

    reports.write(0);
    while (true) {
      boolean last = orders.read() != 'm';
      Locale.setDefault(locale);
      int exitCode = new Launcher(args).takeTurn();
      boolean streamsOpen = FileDescriptor.in.valid() && FileDescriptor.out.valid() && FileDescriptor.err.valid();
      if (last || !streamsOpen || Thread.activeCount() > 1 || countFiles() != files) System.exit(exitCode);
      reports.write(exitCode);
    }
  }

  /** The file holds what Compiler.java answered, less its first word. */
  private static void readProgram() throws IOException {
    try (InputStream file = new FileInputStream("nearmiss/program")) {
      String[] words = new String(file.readAllBytes(), UTF_8).split(" ");
      mainClass = words[0];
      for (int at = 1; at < words.length; at++) {
        String[] parts = words[at].split(":");
        CLASSES.put(parts[0], Base64.getDecoder().decode(parts[1]));
      }
    }
  }

  private static int countFiles() {
    String[] names = new File(".").list();
    return names == null ? -1 : names.length;
  }

  /** As under the java command, the program is over when all its threads but the daemons have ended. */
  private int takeTurn() throws InterruptedException {
    PrintStream out = printStream(FileDescriptor.out);
    System.setOut(out);
    System.setErr(printStream(FileDescriptor.err));
    System.setIn(
        new BufferedInputStream(new FileInputStream(FileDescriptor.in)) {
          @Override
          public void close() {}
        });
    Thread main = new Thread(null, this, "main", Long.getLong("nearmiss.stack"));
    main.setContextClassLoader(new ProgramLoader());
    for (main.start(); main != null; main = anotherThread()) main.join();
    out.flush();
    return exitCode;
  }

  private static Thread anotherThread() {
    Thread[] threads = new Thread[256];
    for (int at = Thread.enumerate(threads) - 1; at >= 0; at--) {
      if (threads[at] != Thread.currentThread() && !threads[at].isDaemon()) return threads[at];
    }
    return null;
  }

  /** Closing it leaves the descriptor open for the next turn. */
  private static PrintStream printStream(FileDescriptor descriptor) {
    BufferedOutputStream stream =
        new BufferedOutputStream(new FileOutputStream(descriptor)) {
          @Override
          public void close() throws IOException {
            flush();
          }
        };
    return new PrintStream(stream, true, UTF_8);
  }

  @Override
  public void run() {
    try {
      callMain(Class.forName(mainClass, true, Thread.currentThread().getContextClassLoader()));
    } catch (Throwable thrown) {
      exitCode = 1;
      System.err.print("Exception in thread \"main\" ");
      (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown).printStackTrace();
    }
  }

  private void callMain(Class<?> type) throws ReflectiveOperationException {
    Method main;
    try {
      main = type.getDeclaredMethod("main", String[].class);
    } catch (NoSuchMethodException takesNoArguments) {
      main = type.getDeclaredMethod("main");
    }
    main.setAccessible(true);
    Object instance = null;
    if (!Modifier.isStatic(main.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    }
    main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
  }

  private static class ProgramLoader extends ClassLoader {
    ProgramLoader() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = CLASSES.get(name);
      if (bytes == null) throw new ClassNotFoundException(name);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
