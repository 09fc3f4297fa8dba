package io.millrace.cli;

import io.millrace.Extent;
import io.millrace.formats.adios.Box;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command, and turns whatever goes wrong into a sentence and an exit status. */
@Command(
        name = "millrace",
        synopsisSubcommandLabel = "COMMAND",
        description = "Converts, inspects and loads training data.",
        footer = {
            "%nExamples:",
            "  millrace demo --keep fashion",
            "  millrace inspect fashion/train.mill",
            "  millrace convert -o table.mill table.csv",
            "%nmillrace COMMAND --help lists a command's options, with examples.",
            "Exit status: 0 done, 1 bad data or I/O, 2 bad usage."
        })
public final class Main {
    private static final int HELP_WIDTH = 100;
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            ConvertCommand.class,
            InspectCommand.class,
            DumpCommand.class,
            BatchesCommand.class,
            ScanCommand.class,
            VerifyCommand.class,
            RecoverCommand.class,
            PreviewCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Shows the library's log and stack traces.")
    boolean debug;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private final Terminal terminal;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        System.setProperty("java.awt.headless", "true");
        System.exit(run(Terminal.standard(), args));
    }

    static int run(Terminal terminal, String... args) {
        Main main = new Main(terminal);
        try (terminal) {
            main.execute(args);
            return 0;
        } catch (IOException | RuntimeException | Error e) {
            if (e instanceof StandardOutput.ClosedException
                    || terminal.interruption().hasHappened()) {
                return 0; // After a signal, the JVM ends with that signal's status.
            }
            Failure failure = Failure.of(e);
            failure.lines().forEach(terminal::complain);
            if (main.debug) {
                terminal.trace(e);
            }
            return failure.status();
        }
    }

    private void execute(String[] args) throws IOException {
        ParseResult parsed = parse(args);
        ParseResult last = Objects.requireNonNullElse(parsed.subcommand(), parsed);
        CommandLine chosen = last.commandSpec().commandLine();
        if (version) {
            terminal.print(
                    "millrace " + Main.class.getPackage().getImplementationVersion() + " on Java " + Runtime.version());
        } else if (help) {
            for (String line : chosen.getUsageMessage(Help.Ansi.OFF).lines().toList()) {
                terminal.print(line);
            }
        } else if (chosen.getCommand() instanceof Subcommand command) {
            LibraryLog log = LibraryLog.show(terminal, debug);
            try {
                command.run(terminal);
            } finally {
                log.close();
            }
        } else {
            terminal.explain(chosen.getUsageMessage(Help.Ansi.OFF));
            throw new IllegalArgumentException("name one of these commands");
        }
    }

    private ParseResult parse(String[] args) {
        // Reading a command's annotations takes time, so only the one that is named is added.
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(command -> args.length > 0
                        && command.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        CommandLine line = new CommandLine(this);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        for (CommandLine command : line.getSubcommands().values()) {
            command.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        }
        line.setExpandAtFiles(false).setUsageHelpWidth(HELP_WIDTH).setUsageHelpLongOptionsMaxWidth(26);
        registerParser(line, Extent.class, Extent::parse);
        registerParser(line, Range.class, Range::parse);
        registerParser(line, Box.class, Box::parse);
        try {
            return line.parseArgs(args.length > 0 && args[0].equals("help") ? asHelpOption(args) : args);
        } catch (ParameterException e) {
            List<String> guesses =
                    e instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
            throw new IllegalArgumentException(
                    e.getMessage() + (guesses.isEmpty() ? "; see `" : "; try " + guesses.get(0) + ", or see `")
                            + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`",
                    e);
        }
    }

    /** Turns {@code help dump} into {@code dump --help}. */
    private static String[] asHelpOption(String[] args) {
        String[] moved = Arrays.copyOfRange(args, 1, args.length + 1);
        moved[args.length - 1] = "--help";
        return moved;
    }

    private static <T> void registerParser(CommandLine line, Class<T> type, Function<String, T> parser) {
        line.registerConverter(type, text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        });
    }
}
